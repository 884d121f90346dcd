/** A tidy top-down layout: subtrees sit as close as their outlines allow, each parent above its children. */

import { formatCount, formatPercent, plural } from "../format";
import type { TreeData } from "../panels/common/messages";

export type { TreeData };
export type TreeNode = TreeData["nodes"][number];

export interface Box {
  id: number;
  node: TreeNode;
  lines: string[];
  notes: string[];
  width: number;
  height: number;
  depth: number;
  x: number; // of its middle
  y: number; // of its top
}

export type Measure = (text: string, style: "test" | "label" | "note") => number;

export const LINE = 15;
export const NOTE = 13;
const [PAD_X, PAD_Y, GAP_Y] = [8, 5, 22];

export const titleOf = (node: TreeNode) =>
  "test" in node
    ? node.test
    : "label" in node
      ? `predict ${node.label}`
      : `${formatCount(node.leaves)} more leaves`;

export function notesOf(node: TreeNode): string[] {
  if ("test" in node || node.rows === null) return [];
  const right = "right" in node && node.right !== null ? [`${formatPercent(node.right, 0)} right`] : [];
  const spread = "spread" in node && node.spread !== null ? [node.spread] : [];
  return [plural(Math.round(node.rows), "row"), ...right, ...spread];
}

/** Breaks between words, and within a name at underscores and capitals. "≤ 22.5" stays together. */
function wrap(text: string, fits: (line: string) => boolean): string[] {
  const lines = [""];
  for (const word of text.split(/(?<=[^≤≥<>=≠] |_)|(?<=[a-z])(?=[A-Z])/)) {
    if (lines.at(-1) && !fits((lines.at(-1) + word).trimEnd())) lines.push("");
    lines[lines.length - 1] += word;
  }
  return lines.map((line) => line.trimEnd());
}

export function layOut(tree: TreeData, measure: Measure, compact: boolean) {
  const boxes = new Map<number, Box>();
  const heights: number[] = [];

  /** Places a subtree with its root at 0, and gives its boxes and its left and right edge at each level. */
  function place(id: number, depth: number): { all: Box[]; edges: [number, number][] } {
    const node = tree.nodes[id];
    const style = "test" in node ? "test" : "label";
    const lines = wrap(titleOf(node), (line) => measure(line, style) <= (compact ? 92 : 190));
    const facts = notesOf(node);
    const notes = compact || !facts.length ? facts : [facts.join(" · ")];
    const widths = [
      ...lines.map((line) => measure(line, style)),
      ...notes.map((line) => measure(line, "note")),
    ];
    const width = Math.max(...widths, compact ? 40 : 84) + 2 * PAD_X;
    const height = lines.length * LINE + notes.length * NOTE + 2 * PAD_Y;
    const box = { id, node, lines, notes, width, height, depth, x: 0, y: 0 };
    boxes.set(id, box);
    heights[depth] = Math.max(heights[depth] ?? 0, height);
    const edges: [number, number][] = [[-width / 2, width / 2]];
    if (!("test" in node)) return { all: [box], edges };

    const [yes, no] = [place(node.yes, depth + 1), place(node.no, depth + 1)];
    const overlaps = yes.edges.map(([, right], level) => right - (no.edges[level]?.[0] ?? Infinity));
    const half = (Math.max(...overlaps) + (compact ? 8 : 20)) / 2;
    for (const each of yes.all) each.x -= half;
    for (const each of no.all) each.x += half;
    for (let level = 0; level < Math.max(yes.edges.length, no.edges.length); level++) {
      const [left, right] = [yes.edges[level], no.edges[level]];
      edges.push([left ? left[0] - half : right[0] + half, right ? right[1] + half : left[1] - half]);
    }
    return { all: [box, ...yes.all, ...no.all], edges };
  }

  const { all, edges } = place(0, 0);
  const left = Math.min(...edges.map(([edge]) => edge)) - 2;
  const top = (depth: number) => heights.slice(0, depth).reduce((sum, each) => sum + each + GAP_Y, 2);
  for (const box of all) {
    box.x -= left;
    box.y = top(box.depth);
  }
  const width = Math.max(...edges.map(([, edge]) => edge)) - left + 2;
  return { boxes, width, height: top(heights.length) - GAP_Y + 2, gap: GAP_Y };
}

export type Layout = ReturnType<typeof layOut>;
