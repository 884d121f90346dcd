// Clocks that run in the page, so that no time includes a round trip to the driver. See stage.py.
(() => {
  const QUIET = 0.2; // longer than the plot waits before it asks for a zoom's detail
  const seconds = (at = performance.now()) => (performance.timeOrigin + at) / 1000;
  const frame = () => new Promise(requestAnimationFrame);
  const task = () => scheduler.postTask(() => {}, { priority: "user-blocking" });
  const root = () => document.querySelector(".vw");
  const busy = () => !root() || root().matches("[aria-busy=true], :has([aria-busy=true])");

  let painted = 0;
  let painting = 0;
  async function notePaint() {
    painting++;
    await frame();
    await task(); // the first task after a frame's callbacks follows its paint
    painted = seconds();
    painting--;
  }

  const clocks = {
    gesture: 0,
    bytes: 0,
    files: 0,
    /** When WebGL was first asked for points, since `start`. */
    pointsAsked: null,
    /** While true, WebGL draws nothing, as fast as the best graphics card. */
    skipDrawing: false,

    start() {
      Object.assign(clocks, { gesture: seconds(), bytes: 0, pointsAsked: null });
    },

    async untilPainted() {
      while (busy() || painting || seconds() < painted + QUIET) {
        if (seconds() > clocks.gesture + 120) throw new Error("The widget is still waiting.");
        await new Promise((resolve) => setTimeout(resolve, 30));
      }
      return painted - clocks.gesture;
    },

    /** A digest of the widget's markup, ticks, pixels and downloads. */
    look() {
      let hash = clocks.files * 1000 + root().querySelectorAll(":checked").length;
      for (const canvas of root().querySelectorAll("[role=application] canvas")) {
        // Reading a canvas itself would change how the browser draws on it.
        const copy = new OffscreenCanvas(256, 256).getContext("2d");
        copy.drawImage(canvas, 0, 0, 256, 256);
        for (const byte of copy.getImageData(0, 0, 256, 256).data) hash = (hash * 31 + byte) | 0;
      }
      for (const letter of root().innerHTML) hash = (hash * 31 + letter.charCodeAt(0)) | 0;
      return hash;
    },

    /** Seconds a frame, with `step(i)` done in each. */
    async frameTime(step, frames) {
      await frame();
      const started = seconds();
      for (let i = 0; i < frames; i++) {
        step(i);
        await frame();
      }
      return (seconds() - started) / frames;
    },
  };
  window.clocks = clocks;

  for (const type of ["pointerup", "keydown", "input", "change"]) {
    const note = (event) => {
      clocks.gesture = seconds(event.timeStamp);
      notePaint();
    };
    addEventListener(type, note, true);
  }
  addEventListener("click", ({ target }) => target.download && (clocks.files++, notePaint()), true);
  const inWidget = ({ target }) => target.closest?.(".vw");
  new MutationObserver((changes) => changes.some(inWidget) && notePaint()).observe(document, {
    subtree: true,
    childList: true,
    attributeFilter: ["aria-busy"],
  });

  for (const name of ["drawArrays", "drawElements"]) {
    const draw = WebGLRenderingContext.prototype[name];
    WebGLRenderingContext.prototype[name] = function (mode, ...rest) {
      if (mode === this.POINTS) clocks.pointsAsked ??= seconds();
      if (!clocks.skipDrawing) draw.call(this, mode, ...rest);
    };
  }

  window.WebSocket = class extends WebSocket {
    constructor(...given) {
      super(...given);
      this.addEventListener("message", ({ data }) => {
        clocks.bytes += data.byteLength ?? data.length;
      });
    }
  };
})();
