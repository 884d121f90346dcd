import { useLayoutEffect, useRef } from "preact/hooks";
import type { ColorScale } from "../colors";
import type { Marks, Surface } from "../decode";
import { placeDots } from "./dots";
import { surfaceImage } from "./paint";
import { canvasRenderer, cleared } from "./renderer";

/** A view with no axes: its surface, or else its dots. With neither, it holds the room for them. */
export function Thumbnail(props: { surface?: Surface | null; marks?: Marks; scale: ColorScale }) {
  const { surface, marks, scale } = props;
  const ref = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const box = { left: 0, right: 150, top: 0, bottom: 90 };
    const renderer = canvasRenderer(
      cleared(ref.current as HTMLCanvasElement, box.right, box.bottom, devicePixelRatio),
      "",
    );
    if (surface) renderer.image(surfaceImage(surface, scale), box);
    else if (marks) {
      const dots = placeDots(marks, { ...box, extent: marks.extent }, 4);
      renderer.dots({ marks, dots, counts: marks.count, scale, onSurface: false, rimWidth: 0 });
    }
  }, [surface, marks, scale]);
  return <canvas ref={ref} class="vw-thumbnail" />;
}
