/** The entry of the page that the `var-widget` command serves: the widget, with Python behind a socket. */

import "./app.css";
import { followTheme, type Message, standIn } from "./host";
import widget from "./widget";

followTheme();

const holder = document.querySelector("main") as HTMLElement;
const socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
socket.binaryType = "arraybuffer";

/** In both directions, a message's buffers go first, and then its text. */
function post(message: unknown, buffers: ArrayBuffer[] = []) {
  if (socket.readyState !== WebSocket.OPEN) return;
  for (const buffer of buffers) socket.send(buffer);
  socket.send(JSON.stringify(message));
}

/** The first message is the whole state. */
let take = (opening: Message) => {
  const { model, receive } = standIn(opening, post);
  const connect = (listener: () => void) => socket.addEventListener("close", listener);
  const view = widget();
  take = receive;
  holder.replaceChildren();
  view.initialize({
    model: { ...model, widget_manager: { kernel: { status: "idle", disposed: { connect } } } },
  });
  view.render({ el: holder });
};

const arrived: ArrayBuffer[] = [];
socket.addEventListener("message", ({ data }) => {
  if (typeof data === "string") take({ ...JSON.parse(data), buffers: arrived.splice(0) });
  else arrived.push(data);
});
