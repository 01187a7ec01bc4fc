/** Places a run's steps in one column, and what they touched in another. */

import type { Step, Touched } from "../protocol";

export type Kind = Touched["kind"];

export const KINDS: Record<Kind, string> = {
  message: "Messages",
  document: "Documents",
  cell: "Cells",
  block: "Memo blocks",
};
export const NODE_PX = 24;
export const STEP_PX = 44;
const GAP_PX = 4;
const HEADING_PX = 24;
const NODES_SHOWN = 6;

/** For each step that touched a node, by its index: whether it wrote there. */
type Edges = Map<number, boolean>;

export type Node = Readonly<
  { key: string; y: number; edges: Edges } & ({ thing: Touched } | { kind: Kind; more: number })
>;

interface Layout {
  headings: { kind: Kind; count: number; y: number }[];
  nodes: Node[];
  steps: { step: Step; y: number }[];
  height: number;
}

const join = (edges: Edges, step: number, wrote: boolean) =>
  edges.set(step, wrote || (edges.get(step) ?? false));

/** Each thing of a kind once, however many steps touched it. What was written comes first. */
function thingsOf(steps: readonly Step[], kind: Kind) {
  const things = new Map<string, { thing: Touched; edges: Edges }>();
  for (const { index, touched } of steps) {
    for (const thing of touched.filter((one) => one.kind === kind)) {
      const known = things.get(thing.id);
      const edges = join(known?.edges ?? new Map<number, boolean>(), index, thing.wrote);
      things.set(thing.id, { thing: known && !thing.wrote ? known.thing : thing, edges });
    }
  }
  return [...things.values()].sort((a, b) => Number(b.thing.wrote) - Number(a.thing.wrote));
}

/** Past the first few of a kind and any `extra`, one node stands for the rest. */
export function layOut(steps: readonly Step[], extra: Partial<Record<Kind, number>>): Layout {
  const layout: Layout = { headings: [], nodes: [], steps: [], height: 0 };
  const take = (px: number) => (layout.height += px) - px;
  for (const kind of Object.keys(KINDS) as Kind[]) {
    const things = thingsOf(steps, kind);
    if (things.length === 0) continue;
    layout.headings.push({ kind, count: things.length, y: take(HEADING_PX) });
    const most = NODES_SHOWN + (extra[kind] ?? 0);
    const rest = things.length > most + 1 ? things.splice(most) : [];
    for (const node of things) {
      layout.nodes.push({ ...node, key: `${kind} ${node.thing.id}`, y: take(NODE_PX + GAP_PX) });
    }
    if (rest.length === 0) continue;
    const edges: Edges = new Map();
    rest.forEach((node) => node.edges.forEach((wrote, step) => join(edges, step, wrote)));
    layout.nodes.push({ key: kind, kind, more: rest.length, edges, y: take(NODE_PX + GAP_PX) });
  }
  // Steps keep near the top of a long column, where they can be seen together.
  const pitch = Math.min(Math.max(layout.height / steps.length, STEP_PX + 12), 3 * STEP_PX);
  layout.steps = steps.map((step, i) => ({ step, y: (i + 0.5) * pitch - STEP_PX / 2 }));
  layout.height = Math.max(layout.height, steps.length * pitch);
  return layout;
}
