/** A stand-in for a notebook: anywidget's model, fed with messages in Jupyter's form. */

import type { Model } from "./transport";

/** What Python sends, with its buffers as they are or in base64. */
export type Message = { buffers: (ArrayBuffer | string)[] } & (
  | { method: "update"; state: Record<string, unknown>; buffer_paths: (string | number)[][] }
  | { method: "custom"; content: unknown }
);

type Listener = (...values: unknown[]) => void;
type Tree = Record<string | number, unknown>;

const decode = (sent: ArrayBuffer | string) =>
  new DataView(typeof sent === "string" ? Uint8Array.from(atob(sent), (c) => c.charCodeAt(0)).buffer : sent);

/** `post` takes what the widget sends to Python. */
export function standIn(opening: Message, post?: (message: unknown, buffers?: ArrayBuffer[]) => void) {
  const state: Tree = {};
  const listeners: Record<string, Listener[]> = {};
  let unsaved: Tree = {};

  function emit(event: string, ...values: unknown[]) {
    for (const listener of listeners[event] ?? []) listener(...values);
  }

  function receive(message: Message) {
    const buffers = message.buffers.map(decode);
    if (message.method === "custom") emit("msg:custom", message.content, buffers);
    if (message.method !== "update") return;
    message.buffer_paths.forEach((path, i) => {
      const holder = path.slice(0, -1).reduce((inner, key) => inner[key] as Tree, message.state as Tree);
      holder[path[path.length - 1]] = buffers[i];
    });
    Object.assign(state, message.state);
    for (const name in message.state) emit(`change:${name}`);
  }

  const model: Model = {
    get: (name) => state[name],
    set(name, value) {
      state[name] = unsaved[name] = value;
    },
    save_changes() {
      post?.({ method: "update", state: unsaved, buffer_paths: [] });
      unsaved = {};
    },
    on(event, listener) {
      listeners[event] = [...(listeners[event] ?? []), listener as Listener];
    },
    send: (content, _, buffers) => post?.({ method: "custom", content }, buffers),
  };

  receive(opening);
  return { model, receive };
}

/** On a page of our own, the theme is the one that its body asks for, or else the system's. */
export function followTheme() {
  const [{ classList, dataset }, dark] = [document.body, matchMedia("(prefers-color-scheme: dark)")];
  const follow = () => classList.toggle("dark", dataset.theme ? dataset.theme === "dark" : dark.matches);
  dark.addEventListener("change", follow);
  follow();
}
