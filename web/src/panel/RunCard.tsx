import { memo, useEffect, useState } from "react";

import type { Desk } from "../desk/desk";
import { Icon } from "../Icon";
import type { Member, Run, Spent } from "../protocol";
import { fatesOf } from "../review/fates";
import { Person, Time } from "../room/Person";
import { isUnfinished } from "../sync/runs";
import { AGENT, counted, duration, inDollars } from "../words";
import { focusComposer } from "./Composer";
import { Outcome } from "./Outcome";
import { Steps } from "./Steps";

const STATUS: Record<Run["status"], string> = {
  queued: "Waiting for a worker",
  running: "Working…",
  ok: "Done",
  partial: "Not fully done",
  error: "Failed",
  handoff: "Paused at a limit",
  cancelled: "Stopped",
};

interface Props {
  desk: Desk;
  run: Run;
  members: readonly Member[];
  draft: string | undefined;
  /** False where the message that asked is just above. */
  showsRequest: boolean;
  isReadOnly: boolean;
  /** This person's Stop or Continue is on its way. */
  isSteered: boolean;
}

export const RunCard = memo(function RunCard(props: Props) {
  const { desk, run, members, draft, showsRequest, isReadOnly, isSteered } = props;
  const fate = fatesOf(run);
  const isBackground = run.priority === "background";
  const [isOpened, setIsOpened] = useState<boolean>();
  const needsAPerson = run.status === "handoff" || run.status === "error";
  const isOpen = isOpened ?? (!isBackground || needsAPerson);
  const steer = (type: "stop" | "continue") => () => {
    desk.joined.writer.request({ type, run: run.id });
    focusComposer(); // The button is about to go.
  };
  return (
    <article className="entry run" data-status={run.status} aria-label="Agent run">
      <header>
        {isBackground ? (
          <button
            className="address fold"
            aria-expanded={isOpen}
            title={run.text}
            onClick={() => setIsOpened(!isOpen)}
          >
            <Icon name="down" /> <span>Background: {run.text}</span>
          </button>
        ) : (
          <Person who={AGENT} members={members} />
        )}
        <small>
          {!isBackground && `for ${run.asked_by.name} · `}
          <Status {...run} />
        </small>
        {isOpen && run.steps.some(({ touched }) => touched.length > 0) && (
          <button
            className="quiet small"
            aria-label="Show what this run touched"
            title="Show what this run touched"
            onClick={() => desk.showTab("graph", run.id)}
          >
            <Icon name="graph" />
          </button>
        )}
        {isUnfinished(run) && !isReadOnly && (
          <button className="stop" disabled={isSteered} onClick={steer("stop")}>
            <Icon name="stop" /> Stop
          </button>
        )}
      </header>
      {isOpen && (
        <>
          {(showsRequest || isBackground) && <blockquote>{run.text}</blockquote>}
          <Steps desk={desk} steps={run.steps} />
          {wasTakenUpAgain(run) && (
            <p className="aside">
              Its worker stopped, and it was taken up again where it left off.
            </p>
          )}
          {draft && !run.answer && <p dir="auto">{draft}</p>}
          <Outcome desk={desk} run={run} />
          {fate && <p className="fate">{fate}</p>}
          <footer>
            <Spending {...run.spent} />
            {run.edits.length > 0 && !isUnfinished(run) && !isReadOnly && (
              <button onClick={() => desk.past.undoRun(run.id)}>Undo this run</button>
            )}
            {run.status === "handoff" && !isReadOnly && (
              <button className="primary" disabled={isSteered} onClick={steer("continue")}>
                Continue
              </button>
            )}
          </footer>
        </>
      )}
    </article>
  );
});

/** Continuing is an attempt too, so the count tells nothing of a continued run. */
const wasTakenUpAgain = ({ attempts, continued }: Run) => attempts > 1 && continued === null;

function Status({ status, not_before, priority }: Run) {
  const isDue = useHasCome(not_before);
  if (status !== "queued") return STATUS[status] ?? status;
  if (isDue || !not_before) return priority === "background" ? "Waiting its turn" : STATUS.queued;
  return (
    <>
      Starts <Time at={not_before} />
    </>
  );
}

function useHasCome(time: string | null): boolean {
  const at = time ? Date.parse(time) : 0;
  const [hasCome, setHasCome] = useState(() => at <= Date.now());
  useEffect(() => {
    const timer = setTimeout(() => setHasCome(true), Math.max(at - Date.now(), 0));
    return () => clearTimeout(timer);
  }, [at]);
  return hasCome;
}

/** The planner uses no tokens and costs nothing, so its runs mention neither. */
function Spending({ steps, seconds, tokens, dollars, priced }: Spent) {
  if (steps === 0 && tokens === 0) return null;
  const known = dollars > 0 && inDollars(dollars);
  const unknown = known ? `${known} plus the model, whose price is unknown` : "price unknown";
  const parts = [
    steps > 0 && counted(steps, "step"),
    duration(seconds * 1000),
    tokens > 0 && counted(tokens, "token"),
    priced ? known : unknown,
  ];
  return (
    <small className="spent" title="What this run has spent">
      {parts.filter(Boolean).join(" · ")}
    </small>
  );
}
