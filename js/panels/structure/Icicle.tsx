/** Decision paths from left to right. Python lays them out, in widget/panels/structure_icicle.py. */

import { cumsum, least, range, sum } from "d3-array";
import { useRef, useState } from "preact/hooks";
import { CATEGORY_COLORS, NO_COLOR } from "../../colors";
import { formatCount, formatShare, plural } from "../../format";
import { repeats, Tooltip, useSize } from "../../ui";
import type { Part, Place, Zoom } from "./messages";

/** A part, or the yes or no side of one. Lanes run part, sides, part, sides. */
interface Cell {
  key: string;
  part: Part;
  side?: number;
  lane: number;
  top: number;
  height: number;
}

interface Props {
  parts: Part[];
  zoom: Zoom;
  features: string[];
  models: number;
  live: boolean;
  clickZooms: boolean;
  onSelect(place: Place): void;
  onZoom(place: Place): void;
}

const HEIGHT = 480;
const SIDE_WIDTH = 24;
const LEAST_COLUMN = 150;
const UNLABELLED_WIDTH = 0.5;
const LINE = 14;

export const answer = (turn: number) => (turn % 2 ? "yes" : "no");
export const featureColor = (feature: number) => CATEGORY_COLORS[feature] ?? NO_COLOR;

function cellsOf(parts: Part[], depth: number, columns: number): Cell[] {
  return parts.flatMap((part) => {
    const { top, height } = part;
    const [key, lane] = [`${part.path} ${part.first} ${part.last}`, 2 * (part.path.length - depth)];
    if (lane >= 2 * columns) return [];
    const sides = part.kind === "test" && height * HEIGHT >= 6 ? [1, 0] : [];
    return [
      { key, part, lane, top, height },
      ...sides.map((side) => {
        const half = height / 2;
        return {
          key: `${key} ${side}`,
          part,
          side,
          lane: lane + 1,
          top: top + (side ? 0 : half),
          height: half,
        };
      }),
    ];
  });
}

function neighbour(cells: Cell[], from: Cell, key: string): Cell | undefined {
  const across = { ArrowRight: 1, ArrowLeft: -1 }[key] ?? 0;
  const lane = cells.filter((cell) => cell.lane === from.lane + across);
  if (!across) return lane[lane.indexOf(from) + (key === "ArrowDown" ? 1 : -1)];
  const beside = lane.filter((cell) => cell.top + cell.height > from.top + 1e-9);
  return least(beside.length ? beside : lane, (cell) => cell.top);
}

export function Icicle(props: Props) {
  const { parts, zoom, features, models, live, clickZooms, onSelect, onZoom } = props;
  const box = useRef<HTMLDivElement>(null);
  const { width } = useSize(box);
  const [current, setCurrent] = useState("");
  const [tip, setTip] = useState<{ key: string; x: number; y: number } | null>(null);

  const depth = zoom.path.length;
  const sent = Math.max(...parts.map((part) => part.path.length)) - depth + 1;
  const columns = Math.min(sent, Math.max(2, Math.floor(width / LEAST_COLUMN)));
  const cells = cellsOf(parts, depth, columns);
  const labelled = (cell: Cell) => cell.height * HEIGHT >= LINE;
  const shares = range(columns).map((i) =>
    cells.some((cell) => cell.lane === 2 * i && labelled(cell)) ? 1 : UNLABELLED_WIDTH,
  );
  const edges = [0, ...cumsum(shares, (share) => (share * width) / sum(shares))];
  const tabStop = cells.find((cell) => cell.key === current) ?? cells[0];
  const tipped = cells.find((cell) => cell.key === tip?.key);

  const tests = new Map(parts.filter((part) => part.kind === "test").map((part) => [part.first, part.text]));
  const wayTo = ({ path }: Part) =>
    path.map((turn, i) => `${zoom.tests[i] ?? tests.get(turn >> 1)}: ${answer(turn)}`);
  const nameOf = ({ part, side }: Cell) => (side === undefined ? part.text : `${part.text}: ${answer(side)}`);
  const zooms = (cell: Cell) => clickZooms || cell.side !== undefined;

  function activate(cell: Cell) {
    if (!live) return;
    const { path, first, last } = cell.part;
    setTip(null);
    if (cell.side !== undefined) onZoom({ path: [...path, 2 * first + cell.side] });
    else (clickZooms ? onZoom : onSelect)({ path, first, last });
    // A zoom may take the pressed button away, and the keyboard's place with it.
    if (zooms(cell)) box.current?.focus({ preventScroll: true });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape") setTip(null);
    if (!event.key.startsWith("Arrow")) return;
    event.preventDefault();
    const next = event.target === box.current ? tabStop : neighbour(cells, tabStop, event.key);
    if (next) box.current?.querySelectorAll("button")[cells.indexOf(next)].focus();
  }

  function draw(cell: Cell) {
    const { key, part, side } = cell;
    const [isSide, pixels, column] = [side !== undefined, cell.height * HEIGHT, cell.lane >> 1];
    const name = part.text.startsWith(features[part.feature]) ? features[part.feature] : part.text;
    const style = {
      left: `${isSide ? edges[column + 1] - SIDE_WIDTH : edges[column]}px`,
      width: `${isSide ? SIDE_WIDTH - 1 : edges[column + 1] - edges[column] - SIDE_WIDTH - 1}px`,
      top: `${cell.top * HEIGHT}px`,
      height: `${pixels - Math.min(1, pixels / 10)}px`,
      "--vw-feature": featureColor(part.feature),
      "--vw-shade": `${35 + 50 * part.shade}%`,
    };
    return (
      <button
        key={key}
        type="button"
        class={`vw-icicle-${isSide ? "side" : part.kind}`}
        style={style}
        tabIndex={cell === tabStop ? 0 : -1}
        aria-label={`${[...wayTo(part), nameOf(cell)].join(" › ")}, ${plural(part.models, "model")}`}
        aria-disabled={!live}
        data-zooms={zooms(cell)}
        onClick={(event) => repeats(event) || activate(cell)}
        onPointerMove={(event) => setTip({ key, x: event.clientX, y: event.clientY })}
        onBlur={() => setTip(null)}
        onFocus={({ currentTarget: button }) => {
          const { left, top } = button.getBoundingClientRect();
          setCurrent(key);
          if (button.matches(":focus-visible")) setTip({ key, x: left, y: top });
        }}
      >
        {labelled(cell) &&
          (isSide ? (
            answer(side ?? 0)
          ) : (
            <span class="vw-icicle-label">
              <span class="vw-clip">{name}</span>
              {part.text.slice(name.length)}
            </span>
          ))}
        {!isSide && pixels >= 2 * LINE + 3 && <small>{formatCount(part.models)}</small>}
      </button>
    );
  }

  /** Without it, a path that is too thin to follow would look like one that ends. */
  function drawTail({ key, part, lane, top, height }: Cell) {
    const left = edges[(lane >> 1) + 1] - SIDE_WIDTH;
    const style = {
      left: `${left}px`,
      width: `${Math.min(3 * SIDE_WIDTH, width - left)}px`,
      top: `${top * HEIGHT}px`,
      height: `${height * HEIGHT}px`,
      "--vw-feature": featureColor(part.feature),
    };
    return <span key={`${key} tail`} class="vw-icicle-tail" style={style} />;
  }

  return (
    <div>
      <div class="vw-icicle-depths vw-heading" aria-hidden="true">
        {shares.map((share, i) => (
          <span key={i} style={{ flex: share }}>
            Depth {depth + i + 1}
          </span>
        ))}
      </div>
      <div
        ref={box}
        class="vw-icicle"
        role="group"
        aria-label="Decision paths"
        tabIndex={-1}
        style={{ height: `${HEIGHT}px` }}
        onKeyDown={onKeyDown}
        onPointerLeave={() => setTip(null)}
      >
        {cells.filter(({ part, side }) => part.more && side === undefined).map(drawTail)}
        {cells.map(draw)}
      </div>
      {tip && tipped && (
        <Tooltip x={tip.x} y={tip.y}>
          {wayTo(tipped.part).map((turn, i) => (
            <div key={i} class="vw-muted">
              {turn}
            </div>
          ))}
          <strong>{tipped.side === undefined ? tipped.part.exact : nameOf(tipped)}</strong>
          <div>
            {plural(tipped.part.models, "model")}, {formatShare(tipped.part.models, models)} of{" "}
            {formatCount(models)}
          </div>
          {tipped.part.kind === "lump" && <div class="vw-muted">Too thin to draw apart at this zoom</div>}
          {live && <div class="vw-muted">{zooms(tipped) ? "Click to zoom in" : "Click to select them"}</div>}
        </Tooltip>
      )}
    </div>
  );
}
