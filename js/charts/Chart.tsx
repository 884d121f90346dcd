import { scaleLinear } from "d3-scale";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { type Axis, CHARACTER_WIDTH, fitted, type Scale, ticksOf } from "./axis";
import { useWidth } from "./useWidth";
import "./charts.css";

/** From data to pixels inside the axes, whose top left corner is (0, 0). */
export interface Frame {
  x: Scale;
  y: Scale;
  width: number;
  height: number;
}

interface Props {
  /** What a screen reader says. */
  label: string;
  height: number;
  x: Axis;
  y: Axis;
  /** A fixed left margin, to line up charts that are stacked. */
  left?: number;
  /** What to show beside the pointer, given its place in data coordinates. */
  tip?: (x: number, y: number) => ComponentChildren;
  /** SVG marks, clipped to the axes. */
  children: (frame: Frame) => ComponentChildren;
}

const TOP = 8;
const RIGHT = 10;
const HALF_LABEL = 8; // the lowest label of the vertical axis can hang this far below the frame

/** Axes and a grid that fill the width of their container. */
export function Chart({
  label,
  height: outerHeight,
  x: xAxis,
  y: yAxis,
  left: fixedLeft,
  tip,
  children,
}: Props) {
  const [ref, outerWidth] = useWidth();
  const [pointer, setPointer] = useState<[number, number] | null>(null);
  const height = Math.max(
    1,
    outerHeight - TOP - (xAxis.label ? 36 : xAxis.ticks?.length === 0 ? HALF_LABEL : 20),
  );
  const y = scaleLinear(yAxis.domain, [height, 0]);
  const yTicks = ticksOf(yAxis, y, false);
  const longest = Math.max(0, ...yTicks.map((tick) => tick.text.length));
  const left = fixedLeft ?? Math.ceil(longest * CHARACTER_WIDTH) + (yAxis.label ? 26 : 10);
  const width = Math.max(1, outerWidth - left - RIGHT);
  const x = scaleLinear(xAxis.domain, [0, width]);

  const follow = (event: PointerEvent) => {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    const [px, py] = [event.clientX - box.left - left, event.clientY - box.top - TOP];
    setPointer(px >= 0 && px <= width && py >= 0 && py <= height ? [px, py] : null);
  };
  const readout = tip && pointer && tip(x.invert(pointer[0]), y.invert(pointer[1]));

  return (
    <div class="vw-chart" ref={ref} style={{ height: `${outerHeight}px` }}>
      {outerWidth > 0 && (
        <svg
          role="img"
          aria-label={label}
          width={outerWidth}
          height={outerHeight}
          onPointerMove={tip && follow}
          onPointerLeave={() => setPointer(null)}
        >
          <g transform={`translate(${left},${TOP})`}>
            {yTicks.map(({ at, text }) => (
              <g key={at} transform={`translate(0,${at})`}>
                <line class="vw-chart-grid" x2={width} />
                <text x={-6} dy="0.35em" text-anchor="end">
                  {text}
                </text>
              </g>
            ))}
            {ticksOf(xAxis, x, true).map(({ at, text }) => {
              const half = (text.length * CHARACTER_WIDTH) / 2;
              return (
                <g key={at}>
                  <line class="vw-chart-grid" x1={at} x2={at} y2={height} />
                  <text
                    x={Math.max(half - left, Math.min(at, width + RIGHT - half))}
                    y={height + 14}
                    text-anchor="middle"
                  >
                    {text}
                  </text>
                </g>
              );
            })}
            <rect class="vw-chart-frame" width={width} height={height} />
            <text class="vw-chart-title" x={width / 2} y={height + 31}>
              {fitted(xAxis.label ?? "", width)}
            </text>
            <text class="vw-chart-title" transform={`translate(${11 - left},${height / 2}) rotate(-90)`}>
              {fitted(yAxis.label ?? "", height + 2 * TOP)}
            </text>
            <svg role="presentation" width={width} height={height}>
              {children({ x, y, width, height })}
            </svg>
          </g>
        </svg>
      )}
      {readout && (
        <div
          class="vw-chart-tip"
          style={
            pointer[0] < width / 2
              ? { top: `${TOP + 4}px`, left: `${left + pointer[0] + 12}px` }
              : {
                  top: `${TOP + 4}px`,
                  right: `${RIGHT + width - pointer[0] + 12}px`,
                }
          }
        >
          {readout}
        </div>
      )}
    </div>
  );
}
