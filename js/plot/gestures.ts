/** The pointer, the wheel and the keys on a plot. */

import { useMemo, useRef, useState } from "preact/hooks";
import type { Marks } from "../decode";
import type { Combine, Extent, Point } from "../messages";
import type { Brush, Gesture } from "./brush";
import { type Dots, dotAt } from "./dots";
import { type Frame, zoomed } from "./frame";
import { ARROWS, dotAfter } from "./keys";

export type Tool = "box" | "lasso" | "pan";

export interface PlotEvents {
  /** A brush as it is dragged, and null when the drag ends. */
  onDrag(gesture: Gesture | null): void;
  onBrush(gesture: Brush): void;
  onPick(marks: Marks, mark: number, combine: Combine): void;
  onClear(): void;
  /** Null resets. Without this handler the plot does not zoom. */
  onZoom?(extent: Extent | null): void;
}

interface Drag {
  tool: Tool;
  frame: Frame;
  path: Point[];
  combine: Combine;
  moved: boolean;
}

const combineOf = (event: MouseEvent | KeyboardEvent): Combine =>
  event.altKey ? "remove" : event.shiftKey ? "add" : "replace";

const BOX_MARGIN = 2; // pixels around the dots at the corners of a box made by key

export function useGestures(
  marks: Marks,
  dots: Dots,
  frame: Frame,
  tool: Tool,
  events: PlotEvents & { zoom: Extent | null },
) {
  const drag = useRef<Drag | null>(null);
  const [outline, setOutline] = useState<Gesture["outline"]>(undefined);
  const anchor = useRef<Point | null>(null); // where a box made by key began, in data coordinates
  // After a click or a drag the plot has the focus, but Escape and Enter are then meant for the notebook.
  const byPointer = useRef(false);
  const [hover, setHover] = useState<{ key: number; at: Point; mark: number; byKey: boolean } | null>(null);
  // The keyboard keeps its place while the view moves, or is refined into other marks.
  const hovered = useMemo(() => {
    if (!hover?.byKey) return hover?.key === marks.key ? hover.mark : null;
    if (hover.key === marks.key) return dots.visible.includes(hover.mark) ? hover.mark : null;
    return dotAt(dots, marks, frame.x(hover.at[0]), frame.y(hover.at[1]));
  }, [hover, dots]);
  const placeOf = (mark: number): Point => [marks.x[mark], marks.y[mark]];
  function point(mark: number | null, byKey = false) {
    if (mark === null) setHover(null);
    else if (mark !== hovered || byKey !== hover?.byKey)
      setHover({ key: marks.key, at: placeOf(mark), mark, byKey });
  }

  function locate(event: MouseEvent): Point {
    const box = (event.currentTarget as HTMLElement).getBoundingClientRect();
    const scale = frame.width / box.width; // a host may scale its outputs
    return [(event.clientX - box.left) * scale, (event.clientY - box.top) * scale];
  }

  function brushOf({ tool, path, combine, frame }: Omit<Drag, "moved">): Brush {
    const points = path.map(
      ([x, y]): Point => [
        frame.x.invert(Math.max(frame.left, Math.min(frame.right, x))),
        frame.y.invert(Math.max(frame.top, Math.min(frame.bottom, y))),
      ],
    );
    const shape = tool === "lasso" && points.length > 2 ? "lasso" : "box";
    return { combine, on: marks, outline: { shape, points, axes: [marks.xAxis.name, marks.yAxis.name] } };
  }

  function stop() {
    drag.current = anchor.current = null;
    setOutline(undefined);
    events.onDrag(null);
  }

  function zoomBy(factor: number, x = (frame.left + frame.right) / 2, y = (frame.top + frame.bottom) / 2) {
    events.onZoom?.(zoomed(frame.extent, factor, frame.x.invert(x), frame.y.invert(y)));
  }

  function preview(gesture: Brush) {
    setOutline(gesture.outline);
    events.onDrag(gesture);
  }

  function boxTo([x, y]: Point, mark: number, combine: Combine) {
    const [xs, ys] = [
      [frame.x(x), dots.x[mark]],
      [frame.y(y), dots.y[mark]],
    ];
    const path: Point[] = [
      [Math.min(...xs) - BOX_MARGIN, Math.min(...ys) - BOX_MARGIN],
      [Math.max(...xs) + BOX_MARGIN, Math.max(...ys) + BOX_MARGIN],
    ];
    return brushOf({ tool: "box", path, combine, frame });
  }

  function move(to: number | null, { key, shiftKey }: KeyboardEvent) {
    byPointer.current = false;
    point(to, true);
    if (shiftKey && to !== null) {
      anchor.current ??= placeOf(hovered ?? to);
      preview(boxTo(anchor.current, to, "replace"));
    } else if (anchor.current) stop();
    if (to === null || !events.zoom) return;
    // The view follows a move out of it. With nowhere to move to, it shows what lies further that way.
    const [x0, x1, y0, y1] = frame.extent;
    const [dx, dy] = to === hovered ? (ARROWS[key] ?? [0, 0]) : [0, 0];
    if (!dx && !dy && dots.visible.includes(to)) return;
    const [x, y] = placeOf(to);
    const shift = [x - (x0 + x1) / 2 + 0.4 * dx * (x1 - x0), y - (y0 + y1) / 2 - 0.4 * dy * (y1 - y0)];
    events.onZoom?.(frame.extent.map((end, i) => end + shift[i >> 1]) as Extent);
  }

  const handlers = {
    onPointerDown(event: PointerEvent) {
      const at = locate(event);
      byPointer.current = true;
      if (event.button > 1 || at[0] > frame.right + 14) return;
      (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
      drag.current = {
        tool: event.button ? "pan" : tool,
        frame,
        path: [at],
        combine: combineOf(event),
        moved: false,
      };
    },
    // JupyterLab would select cells on a drag with Shift.
    onMouseDown: (event: MouseEvent) => event.stopPropagation(),
    onPointerMove(event: PointerEvent) {
      const [x, y] = locate(event);
      const now = drag.current;
      if (!now) return point(dotAt(dots, marks, x, y));
      const [lastX, lastY] = now.path[now.path.length - 1];
      if (Math.hypot(x - lastX, y - lastY) < (now.moved && now.tool !== "lasso" ? 0 : 3)) return;
      now.moved = true;
      point(null);
      if (now.tool === "pan") {
        const { x: across, y: up, extent } = now.frame;
        const shift = [across.invert(lastX) - across.invert(x), up.invert(lastY) - up.invert(y)];
        events.onZoom?.(extent.map((end, i) => end + shift[i >> 1]) as Extent);
        return;
      }
      now.path = now.tool === "box" ? [now.path[0], [x, y]] : [...now.path, [x, y]];
      preview(brushOf(now));
    },
    onPointerUp(event: PointerEvent) {
      const now = drag.current;
      if (!now) return;
      const mark = now.moved ? null : dotAt(dots, marks, ...locate(event));
      if (mark !== null) events.onPick(marks, mark, now.combine);
      else if (now.moved && now.tool !== "pan") events.onBrush(brushOf(now));
      stop();
    },
    onPointerCancel: stop,
    onPointerLeave: () => point(null),
    onBlur() {
      point(null);
      if (anchor.current) stop();
    },
    onWheel(event: WheelEvent) {
      // A plain wheel scrolls the page. A pinch on a trackpad arrives with Ctrl.
      if (!events.onZoom || !(event.ctrlKey || event.metaKey || tool === "pan")) return;
      event.preventDefault();
      zoomBy(Math.exp(Math.max(-40, Math.min(40, event.deltaY)) / 160), ...locate(event));
    },
    onKeyUp({ key }: KeyboardEvent) {
      if (key === "Tab") byPointer.current = false;
    },
    onKeyDown(event: KeyboardEvent) {
      const { key } = event;
      if (event.ctrlKey || event.metaKey) return;
      const to = dotAfter(key, dots, hovered);
      const centre = hovered === null ? [] : [dots.x[hovered], dots.y[hovered]];
      if (to !== undefined) move(to, event);
      else if ((key === "Enter" || key === " ") && hovered !== null && hover?.byKey && !byPointer.current) {
        if (anchor.current) events.onBrush(boxTo(anchor.current, hovered, combineOf(event)));
        else events.onPick(marks, hovered, combineOf(event));
        stop();
      } else if (key === "Escape" && (drag.current || anchor.current)) stop();
      else if (key === "Escape" && !byPointer.current) events.onClear();
      else if (key === "+" || key === "=") zoomBy(0.7, ...centre);
      else if (key === "-") zoomBy(1 / 0.7, ...centre);
      else if (key === "0") events.onZoom?.(null);
      else return;
      event.preventDefault();
    },
  };
  return { handlers, outline, hovered, byKey: !!hover?.byKey, zoomBy };
}
