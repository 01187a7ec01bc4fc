import { useMemo, useState, type ReactNode } from "react";

import type { Desk } from "../desk/desk";
import type { Run, Step, Touched } from "../protocol";
import { parseArea } from "../sheet/address";
import { KINDS, layOut, NODE_PX, STEP_PX, type Kind, type Node } from "./layout";

const WIDTH = 350;
const STEP_WIDTH = 112;
const NODE_X = 164;
const UNFOLD_NODES = 25;

interface Props {
  desk: Desk;
  run: Run;
}

export function Drawing({ desk, run }: Props) {
  const [extra, setExtra] = useState<Partial<Record<Kind, number>>>({});
  const [chosen, setChosen] = useState<number>();
  const { headings, nodes, steps, height } = useMemo(() => layOut(run.steps, extra), [run, extra]);
  const isFaint = (node: Node) => chosen !== undefined && !node.edges.has(chosen);
  const detailed = run.steps.find(({ index }) => index === chosen);
  if (steps.length === 0) return <p className="empty">This run has taken no steps.</p>;
  return (
    <>
      <svg viewBox={`-1 0 ${WIDTH + 2} ${height}`} role="group" aria-label="What the run touched">
        {steps.map(({ step: { index }, y }) =>
          nodes
            .filter(({ edges }) => edges.has(index))
            .map((node) => (
              <path
                key={`${index} ${node.key}`}
                d={curve(y + STEP_PX / 2, node.y + NODE_PX / 2)}
                data-wrote={node.edges.get(index)}
                data-faint={chosen !== undefined && chosen !== index}
              />
            )),
        )}
        {steps.map(({ step, y }) => (
          <Box
            key={step.index}
            box={{ x: 0, y, width: STEP_WIDTH, height: STEP_PX }}
            label={step.title}
            data-status={step.status}
            aria-pressed={chosen === step.index}
            onOpen={() => setChosen(chosen === step.index ? undefined : step.index)}
          />
        ))}
        {headings.map(({ kind, count, y }) => (
          <text key={kind} x={NODE_X} y={y + 17}>
            {KINDS[kind]} · {count}
          </text>
        ))}
        {nodes.map((node) => (
          <Box
            key={node.key}
            box={{ x: NODE_X, y: node.y, width: WIDTH - NODE_X, height: NODE_PX }}
            label={"thing" in node ? labelOf(node.thing) : `${node.more} more…`}
            data-kind={"thing" in node ? node.thing.kind : "more"}
            data-wrote={"thing" in node && node.thing.wrote}
            data-faint={isFaint(node)}
            onOpen={() => {
              if ("thing" in node) open(desk, run, node.thing);
              else setExtra({ ...extra, [node.kind]: (extra[node.kind] ?? 0) + UNFOLD_NODES });
            }}
          />
        ))}
      </svg>
      <footer>
        {detailed ? (
          <Measured step={detailed} />
        ) : (
          <small>Dashed: read. Solid: written or proposed. Click a step to see its part.</small>
        )}
      </footer>
    </>
  );
}

function curve(from: number, to: number): string {
  const middle = (STEP_WIDTH + NODE_X) / 2;
  return `M${STEP_WIDTH} ${from}C${middle} ${from} ${middle} ${to} ${NODE_X} ${to}`;
}

const labelOf = ({ kind, id, label }: Touched) =>
  kind === "cell" && !label.includes(id) ? `${id} ${label}`.trim() : label;

function open(desk: Desk, run: Run, { kind, id }: Touched): void {
  const { replica, view } = desk.joined;
  switch (kind) {
    case "message":
      return desk.showTab("chat", id);
    case "block":
      return desk.showTab("notebook", id);
    case "document": {
      const citation = run.citations.find(({ document_id }) => document_id === id);
      return desk.read({ document: id, citation });
    }
    case "cell": {
      const area = view.follow(parseArea(id), run.version);
      const exists = area && replica.room.sheets.some(({ name }) => name === area.sheet);
      return exists ? desk.goTo(area) : desk.tell(`${id} is no longer in the workbook.`);
    }
  }
}

interface BoxProps {
  box: { x: number; y: number; width: number; height: number };
  label: string;
  onOpen: () => void;
}

/** SVG's own text can neither wrap nor end in an ellipsis, so a node is a button. */
function Box({ box, label, onOpen, ...marks }: BoxProps): ReactNode {
  return (
    <foreignObject {...box}>
      <button className="node" title={label} onClick={onOpen} {...marks}>
        <span>{label}</span>
      </button>
    </foreignObject>
  );
}

function Measured({ step }: { step: Step }) {
  const counts = Object.entries(step.counts).map(
    ([name, n]) => `${name.replaceAll("_", " ")} ${n}`,
  );
  return (
    <>
      <b>{step.title}</b>
      <p>{step.summary}</p>
      <small>
        Measured: {counts.join(" · ") || "nothing"}
        {step.truncated && ". There was more than it kept."}
      </small>
    </>
  );
}
