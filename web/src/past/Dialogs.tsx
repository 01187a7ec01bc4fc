import { useState } from "react";

import type { Desk } from "../desk/desk";
import { useRead } from "../desk/useRead";
import { focusSheet } from "../grid/CellInput";
import type { Difference, Side } from "../protocol";
import { Confirm } from "../room/Confirm";
import { Dialog } from "../room/Dialog";
import { Person } from "../room/Person";
import { display } from "../sheet/display";
import { counted } from "../words";
import { called, type Pair, type Restoring } from "./past";

const CELLS_A_PAGE = 100;
const KINDS = { content: "", result: "Recalculated", look: "Format only" };

export function PastDialogs({ desk }: { desk: Desk }) {
  const { comparing, restoring } = desk.past;
  return (
    <>
      {comparing && <Compare desk={desk} pair={comparing} />}
      {restoring && <Restore desk={desk} restoring={restoring} />}
    </>
  );
}

function Restore({ desk, restoring: { to, range } }: { desk: Desk; restoring: Restoring }) {
  const decide = (isConfirmed: boolean) => {
    desk.past.decideRestore(isConfirmed);
    if (isConfirmed) requestAnimationFrame(focusSheet);
  };
  const what = range ? "Those cells go" : "Every sheet, row, column, cell and name goes";
  return (
    <Confirm
      title={`Restore ${range ?? "the workbook"} to ${called(to)}?`}
      action="Restore"
      tone="primary"
      onDecide={decide}
    >
      {what} back for everyone, whoever has changed them since. It is a new edit: the history keeps
      what it replaces, and you can undo it.
    </Confirm>
  );
}

function Compare({ desk, pair: { before, after } }: { desk: Desk; pair: Pair }) {
  const { past, joined } = desk;
  // "Now" stays where it was on opening, so that pages agree, and a restore is of what was seen.
  const [basis] = useState(() => ({ ...joined.view.basis, after: undefined }));
  const [start, setStart] = useState(0);
  const { value, error, isFresh } = useRead(`${start}`, () =>
    desk.api.compare(before.version, after?.version ?? basis.as_of, start, CELLS_A_PAGE),
  );
  const title = `Changes from ${called(before)} to ${after ? called(after) : "now"}`;
  const restore =
    after || desk.joined.replica.isReadOnly
      ? undefined
      : (range?: string) => past.askToRestore(before, range, basis);
  const isSame = value?.total === 0 && value.structure.length === 0;
  return (
    <Dialog title={title} onClose={() => past.compare(undefined)}>
      <div className="differences" aria-busy={!isFresh} tabIndex={0}>
        {error && <p role="alert">{error}</p>}
        {!value && !error && <p className="empty">Comparing…</p>}
        {isSame && <p className="empty">No cell, row, column, sheet or name differs.</p>}
        <ul>
          {value?.structure.map(({ summary }) => (
            <li key={summary}>{summary}</li>
          ))}
        </ul>
        {!!value?.total && (
          <table>
            <thead>
              <tr>
                <th>Cell</th>
                <th className="held">At {called(before)}</th>
                <th className="held">{after ? `At ${called(after)}` : "Now"}</th>
                <th>Changed by</th>
                {restore && <td />}
              </tr>
            </thead>
            <tbody>
              {value.cells.map((cell, i) => (
                <Row key={i} desk={desk} difference={cell} onRestore={restore} />
              ))}
            </tbody>
          </table>
        )}
      </div>
      {value && !isSame && (
        <div className="actions">
          <span className="reason">
            {value.total > CELLS_A_PAGE && `${start + 1} to ${start + value.cells.length} of `}
            {counted(value.total, "cell")}
          </span>
          {start > 0 && <button onClick={() => setStart(start - CELLS_A_PAGE)}>Previous</button>}
          {value.next && <button onClick={() => setStart(value.next ?? 0)}>Next</button>}
          {restore && <button onClick={() => restore()}>Restore all to {called(before)}…</button>}
        </div>
      )}
    </Dialog>
  );
}

interface RowProps {
  desk: Desk;
  difference: Difference;
  onRestore: ((cell: string) => void) | undefined;
}

function Row({
  desk,
  difference: { kind, label, before, after, changed_by: who },
  onRestore,
}: RowProps) {
  return (
    <tr>
      <th scope="row">
        {(after ?? before)?.cell} <small dir="auto">{label}</small>
      </th>
      <Held side={before} absent="Not yet there" />
      <Held side={after} absent="Deleted" />
      <td className="reason">
        {who ? <Person who={who} members={desk.joined.replica.room.members} /> : KINDS[kind]}
      </td>
      {onRestore && (
        <td>
          {before && after && kind !== "result" && (
            <button className="address" onClick={() => onRestore(after.cell)}>
              Restore {kind === "look" ? "the format" : briefly(before)}…
            </button>
          )}
        </td>
      )}
    </tr>
  );
}

/** What a cell held, in the few words that fit on a button. */
function briefly({ value, formula, format }: Side): string {
  if (formula) return "the formula";
  if (typeof value === "string") return "the text";
  return display(value, format) || "the blank";
}

function Held({ side, absent }: { side: Side | null; absent: string }) {
  return (
    <td className="held">
      {(side && display(side.value, side.format)) || <i>{side ? "Blank" : absent}</i>}
      {side?.formula && <code>{side.formula}</code>}
    </td>
  );
}
