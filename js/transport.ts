/** The only module that talks to Python: one request in flight, and the rest merged while they wait. */

import { signal } from "@preact/signals";
import type { Reply, Request } from "./messages";

/** The part of anywidget's model that is used. A stand-in with no Python has `get("_offline")` true. */
export interface Model {
  get(name: string): unknown;
  set(name: string, value: unknown): void;
  save_changes(): void;
  on(event: string, listener: (message: Reply | Started, buffers: DataView[]) => void): void;
  send(message: unknown, callbacks?: undefined, buffers?: ArrayBuffer[]): void;
  /** JupyterLab and Notebook 7 have a kernel here. */
  widget_manager?: { kernel?: Kernel | null };
}

interface Kernel {
  status: string;
  disposed?: { connect(listener: () => void): void };
  statusChanged?: { connect(listener: () => void): void };
}

export interface Answer extends Reply {
  buffers: DataView[];
}

/** Python has begun on a request, so silence now means work, not absence. */
interface Started {
  started: string;
}

interface Job {
  request: Request;
  buffers: ArrayBuffer[];
  waiters: ((answer: Answer) => void)[];
  gesture?: string;
  started?: boolean;
}

const PATIENCE_MS = 3000;

/** One request with the effect of both, where there is one. */
function merged(first: Request, next: Request): Request | null {
  if (first.type === "set" && next.type === "set") {
    return { type: "set", traits: { ...first.traits, ...next.traits } };
  }
  if (first.type === "tab" && next.type === "tab" && first.name === next.name) {
    return { ...next, params: { ...first.params, ...next.params } };
  }
  return first.type === "zoom" && next.type === "zoom" ? next : null;
}

/** The next cell may read the selection, so what changes it never waits in the browser. */
const selects = (request: Request) =>
  request.type === "brush" ||
  request.type === "pin_brush" ||
  request.type === "pick" ||
  request.type === "act" ||
  request.type === "history" ||
  (request.type === "set" && "selected" in request.traits);

export function createTransport(model: Model) {
  const offline = model.get("_offline") === true;
  const live = signal(!offline);
  const stopped = signal(false);
  const waiting = signal<Request["type"][]>([]);
  const client = Math.random().toString(36).slice(2);
  const queue: Job[] = [];
  const sent = new Map<string, Job>();
  let serial = 0;
  let gestures = 0;
  let gesture: string | undefined;
  let changed = false;
  let silence: ReturnType<typeof setTimeout> | undefined;

  /** A request that Python has not begun on for a while meets a busy kernel, or none. */
  function watch() {
    if (sent.size && ![...sent.values()].some((job) => job.started)) {
      silence ??= setTimeout(() => {
        live.value = false;
      }, PATIENCE_MS);
    }
  }

  function heard() {
    clearTimeout(silence);
    silence = undefined;
    live.value = true;
    stopped.value = false;
  }

  function advance(all = false) {
    for (const job of queue.splice(0, all ? queue.length : sent.size ? 0 : 1)) {
      const id = `${client}-${++serial}`;
      sent.set(id, job);
      try {
        model.send({ id, request: job.request, gesture: job.gesture }, undefined, job.buffers);
      } catch {
        live.value = false; // Jupyter throws once the kernel is gone
      }
    }
    waiting.value = [...sent.values(), ...queue].map((job) => job.request.type);
    watch();
  }

  function ask(request: Request, buffers: ArrayBuffer[] = []): Promise<Answer> {
    return new Promise((resolve) => {
      const last = queue.at(-1);
      const both = last && merged(last.request, request);
      if (last && both) {
        last.request = both;
        last.gesture = gesture;
        last.waiters.push(resolve);
      } else {
        queue.push({ request, buffers, gesture, waiters: [resolve] });
      }
      advance(offline || selects(request));
    });
  }

  /** All that is asked from `true` until `false`, as in one drag of a slider, is one step for undo. */
  function inGesture(within: boolean) {
    gesture = within ? (gesture ?? `${client}-${++gestures}`) : undefined;
  }

  /** Find out whether anyone is there. A saved notebook has the traits, but no kernel. */
  function greet(request: Request = { type: "hello" }) {
    if (offline) return;
    queue.push({ request, buffers: [], waiters: [] });
    advance(true);
  }

  model.on("msg:custom", (reply, buffers) => {
    const asked = sent.get("started" in reply ? reply.started : reply.id);
    if (!asked) return; // for another page, or too late
    heard();
    asked.started = true;
    if ("started" in reply) return;
    // Python answers in order, so a request sent earlier and still unanswered was lost.
    for (const [id, job] of sent) {
      sent.delete(id);
      const answer =
        id === reply.id ? reply : { id, result: null, error: "Python did not answer. Try again." };
      for (const resolve of job.waiters) resolve({ ...answer, buffers: buffers ?? [] });
      changed ||= !["hello", "views", "gallery", "tab", "zoom", "band", "fit_progress"].includes(
        job.request.type,
      );
      if (id === reply.id) break;
    }
    advance();
    if (changed && !sent.size) {
      changed = false;
      model.set("_touched", reply.id);
      model.save_changes();
    }
  });
  // Jupyter says this when the kernel restarts or the connection is lost, and when it is back.
  model.on("comm_live_update", () => {
    live.value = false;
    for (const job of sent.values()) job.started = false;
    greet();
  });

  // It says nothing to a widget when the kernel is shut down, dies or is swapped for another.
  const kernel = model.widget_manager?.kernel;
  function stop() {
    live.value = false;
    stopped.value = true;
  }
  kernel?.disposed?.connect(stop);
  kernel?.statusChanged?.connect(() => {
    if (["restarting", "autorestarting", "dead"].includes(kernel.status)) stop();
  });

  /** On a shared page nothing is ever answered. This takes back every change to the selection. */
  function withdraw() {
    for (const [id, job] of sent) {
      if (!selects(job.request)) continue;
      sent.delete(id);
      for (const resolve of job.waiters) resolve({ id, result: null, error: null, buffers: [] });
    }
  }

  return { offline, live, stopped, waiting, ask, inGesture, greet, withdraw };
}
