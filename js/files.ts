/** Files and text on their way out of the browser, and uploads on their way in. */

import { bytesOf } from "./decode";
import type { Store } from "./store";
import type { Answer } from "./transport";

const MOST_UPLOAD_BYTES = 200_000_000;
// Jupyter closes the socket on a message above 10 MB.
const PIECE_BYTES = 4_000_000;

export const UPLOAD_LIMIT = `${MOST_UPLOAD_BYTES / 1e6} MB`;

export function download(name: string, content: BlobPart, mime = "text/plain") {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: mime }));
  link.download = name;
  document.body.append(link); // VS Code ignores a link outside the page
  link.click();
  link.remove();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * Put text on the clipboard, and say in the widget how it went. Call this within the click, since Safari
 * refuses later. Text that Python has yet to send is a promise, which gives undefined if Python failed.
 */
export async function copy(store: Store, text: string | Promise<string | undefined>) {
  try {
    if (typeof text === "string") await navigator.clipboard.writeText(text);
    else await navigator.clipboard.write([new ClipboardItem({ "text/plain": blobOf(text) })]);
    store.notice.value = "Copied";
  } catch {
    // Python's own failure is already on show.
    if ((await text) !== undefined) {
      store.notice.value = "The browser refused the clipboard. Download the text instead.";
    }
  }
}

async function blobOf(coming: Promise<string | undefined>) {
  const text = await coming;
  if (text === undefined) throw new Error("There is nothing to copy.");
  return new Blob([text], { type: "text/plain" });
}

/** Save the file that Python sent, if it sent one. */
export function deliver({ result, buffers }: Answer) {
  if (result?.download !== undefined) download(result.download, bytesOf(buffers[0]), result.mime);
}

export async function upload(store: Store, file: File) {
  const { name, size } = file;
  if (size > MOST_UPLOAD_BYTES) {
    const instead = store.inApp.peek() ? "Start var-widget with its path" : "Pass its path to VARWidget";
    store.error.value = `${name} is over the ${UPLOAD_LIMIT} that can be uploaded. ${instead}.`;
    return;
  }
  for (let offset = 0; offset === 0 || offset < size; offset += PIECE_BYTES) {
    const piece = await file.slice(offset, offset + PIECE_BYTES).arrayBuffer();
    const { error } = await store.ask({ type: "upload", name, offset, size }, [piece]);
    if (error) return;
  }
}
