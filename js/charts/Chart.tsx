import { scaleLinear } from "d3-scale";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { type Axis, CHARACTER_WIDTH, fitted, type Scale, type Tick, ticksOf } from "./axis";
import { LINE_HEIGHT, type Name, namesAcross, namesUp } from "./names";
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
const DIGIT_WIDTH = 7.2; // in the widest common font, where a digit is wider than the average letter
const HALF_LABEL = 8; // the lowest label of the vertical axis can hang this far below the frame
const NAMES_SHARE = 0.42; // of a chart's width, for the names beside it

const oneLine = ({ at, text }: Tick): Name => ({ at, lines: [text] });

const centring = (lines: string[]) => ((1 - lines.length) * LINE_HEIGHT) / 2;

const stacked = (lines: string[], x: number) =>
  lines.length === 1
    ? lines[0]
    : lines.map((line, i) => (
        <tspan key={i} x={x} dy={i ? LINE_HEIGHT : undefined}>
          {line}
        </tspan>
      ));

/** Axes and a grid that fill the width of their container. */
export function Chart({
  label,
  height: givenHeight,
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
    givenHeight - TOP - (xAxis.label ? 36 : xAxis.ticks?.length === 0 ? HALF_LABEL : 20),
  );
  const y = scaleLinear(yAxis.domain, [height, 0]);
  const yTicks = ticksOf(yAxis, y, false);
  const beside = yAxis.label ? 26 : 10;
  const yNames = yAxis.named
    ? namesUp(yTicks, height, fixedLeft ? fixedLeft - beside : NAMES_SHARE * outerWidth)
    : yTicks.map(oneLine);
  const longest = Math.max(0, ...yNames.flatMap(({ lines }) => lines.map((line) => line.length)));
  const left = fixedLeft ?? Math.ceil(longest * CHARACTER_WIDTH) + beside;
  const width = Math.max(1, outerWidth - left - RIGHT);
  const x = scaleLinear(xAxis.domain, [0, width]);
  const xTicks = ticksOf(xAxis, x, true);
  const below =
    xAxis.named && outerWidth > 0
      ? namesAcross(xTicks, width, left)
      : { names: xTicks.map(oneLine), slant: 0, height: LINE_HEIGHT };
  const extra = below.height - LINE_HEIGHT;
  const outerHeight = givenHeight + extra;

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
            {yNames.map(({ at, lines }) => (
              <g key={at} transform={`translate(0,${at})`}>
                <line class="vw-chart-grid" x2={width} />
                <text x={-6} y={centring(lines)} dy="0.35em" text-anchor="end">
                  {stacked(lines, -6)}
                </text>
              </g>
            ))}
            {below.names.map(({ at, lines }) => {
              const half = (lines[0].length * DIGIT_WIDTH) / 2;
              const middle = Math.max(half - left, Math.min(at, width + RIGHT - half));
              return (
                <g key={at}>
                  <line class="vw-chart-grid" x1={at} x2={at} y2={height} />
                  {below.slant ? (
                    <text
                      transform={`translate(${at},${height + 4 + 3 * lines.length}) rotate(${-below.slant})`}
                      y={centring(lines)}
                      dy="0.35em"
                      text-anchor="end"
                    >
                      {stacked(lines, 0)}
                    </text>
                  ) : (
                    <text x={middle} y={height + 14} text-anchor="middle">
                      {stacked(lines, middle)}
                    </text>
                  )}
                </g>
              );
            })}
            <rect class="vw-chart-frame" width={width} height={height} />
            <text class="vw-chart-title" x={width / 2} y={height + extra + 31}>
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
