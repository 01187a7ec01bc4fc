import { useState, type ReactNode } from "react";

import type { Desk } from "../desk/desk";
import { focusSheet } from "../grid/CellInput";
import type { CopyChange, CopyConflict, CopyReport, CopySide } from "../protocol";
import { Dialog } from "../room/Dialog";
import { Person } from "../room/Person";
import type { Copy, Importing } from "../room/useImport";
import { faithful } from "../sheet/display";
import { useAttempt } from "../start/useAttempt";
import { counted } from "../words";

const CHANGES_SHOWN = 200;
type Side = "room" | "file";

/** `rest` is the choice for every conflict that has none of its own, listed or not. */
type Choices = Readonly<{ rest?: Side; own: ReadonlyMap<number, Side> }>;
const UNCHOSEN: Choices = { own: new Map() };

function takeOf({ conflicts, conflict_count }: CopyReport, { rest, own }: Choices) {
  if (!rest && own.size < conflict_count) return undefined;
  if (rest === "file" && own.size === 0) return "all";
  const taken = conflicts.filter(({ id }) => (own.get(id) ?? rest) === "file");
  return taken.map(({ id }) => id).join(",") || "none";
}

interface Props {
  desk: Desk;
  importing: Importing;
  copy: Copy;
}

export function CopyDialog({ desk, importing, copy: { file, report } }: Props) {
  const [choices, setChoices] = useState(UNCHOSEN);
  const { busy, error, attempt } = useAttempt();
  const { base, structure, changes, change_count, conflicts, conflict_count } = report;
  const isSame = structure.length + change_count + conflict_count === 0;
  const take = takeOf(report, choices);
  const close = () => {
    importing.setCopy(undefined);
    requestAnimationFrame(focusSheet);
  };

  async function update(taken: string) {
    const receipt = await desk.api.applyCopy(file, report, taken);
    if (receipt.ok || receipt.reason === "unchanged") return close();
    if (receipt.reason === "locked" || receipt.reason === "over_limit")
      throw new Error(receipt.message);
    importing.setCopy({ file, report: await desk.api.compareCopy(file) });
    setChoices(UNCHOSEN);
    throw new Error(`${receipt.message}. The file has been compared again.`);
  }

  const apply = () => take && !busy && attempt(() => update(take));

  const choice = (conflict: CopyConflict, side: Side) => (
    <label>
      <input
        type="radio"
        name={`conflict-${conflict.id}`}
        checked={(choices.own.get(conflict.id) ?? choices.rest) === side}
        onChange={() =>
          setChoices({ ...choices, own: new Map(choices.own).set(conflict.id, side) })
        }
      />
      <span className="copy-side">{`${conflict.cell} as in the ${side}: `}</span>
      {held(conflict[side])}
    </label>
  );
  const all = (rest: Side) => () => setChoices({ ...UNCHOSEN, rest });

  return (
    <Dialog title={`${file.name} is a copy of this workbook`} onClose={close}>
      <p>
        It is compared with version {base?.version}, when it was {base?.how}. What only the room has
        changed stays. Values, formulas, rows, columns, sheets and names are carried over; changes
        of formatting, notes and charts are not.
      </p>
      {error && <p role="alert">Nothing was changed. {error}</p>}
      <div className="differences copy" aria-busy={busy} tabIndex={0}>
        {isSame && report.left_out.length === 0 && (
          <p className="empty">It has no change to bring into the room.</p>
        )}
        {conflict_count > 0 && (
          <>
            <header>
              <h3>{counted(conflict_count, "conflict")}: choose which to keep</h3>
              <button onClick={all("room")}>All from the room</button>
              <button onClick={all("file")}>All from the file</button>
            </header>
            <Table headings={["Cell", "Was", "In the room", "By", "In the file"]}>
              {conflicts.map((each) => (
                <Row key={each.id} change={each}>
                  <td>{held(each.original)}</td>
                  <td>{choice(each, "room")}</td>
                  <td>
                    {each.author && (
                      <Person who={each.author} members={desk.joined.replica.room.members} />
                    )}
                  </td>
                  <td>{choice(each, "file")}</td>
                </Row>
              ))}
            </Table>
            {conflict_count > conflicts.length && (
              <p>
                The conflicts that are not listed keep the room’s value, unless you take all from
                the file.
              </p>
            )}
          </>
        )}
        <Notes heading="Rows, columns, sheets and names" notes={structure} />
        {change_count > 0 && (
          <>
            <h3>
              {counted(change_count, "cell")} changed only in the file
              {change_count > CHANGES_SHOWN && ` (the first ${CHANGES_SHOWN})`}
            </h3>
            <Table headings={["Cell", "In the room", "In the file"]}>
              {changes.slice(0, CHANGES_SHOWN).map((each) => (
                <Row key={each.cell} change={each}>
                  <td>{held(each.room)}</td>
                  <td>{held(each.file)}</td>
                </Row>
              ))}
            </Table>
          </>
        )}
        <Notes heading="Not carried over" notes={report.left_out} />
        <Notes heading="Warnings" notes={report.warnings} />
      </div>
      <div className="actions">
        <button onClick={close}>Cancel</button>
        <button onClick={() => importing.add(file)}>Add as new sheets</button>
        <button className="primary" disabled={isSame || !take} onClick={apply}>
          Update from this copy
        </button>
      </div>
    </Dialog>
  );
}

function held(side: CopySide | null): ReactNode {
  if (!side) return <i>Deleted with its row or column</i>;
  return side.formula ? (
    <code>{side.formula}</code>
  ) : (
    faithful(side.value, side.format) || <i>Blank</i>
  );
}

function Table({ headings, children }: { headings: string[]; children: ReactNode }) {
  return (
    <table>
      <thead>
        <tr>
          {headings.map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

function Row({ change, children }: { change: CopyChange; children: ReactNode }) {
  return (
    <tr>
      <th scope="row">
        {change.cell} <small dir="auto">{change.label}</small>
      </th>
      {children}
    </tr>
  );
}

function Notes({ heading, notes }: { heading: string; notes: readonly string[] }) {
  if (notes.length === 0) return null;
  return (
    <>
      <h3>{heading}</h3>
      <ul>
        {notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
    </>
  );
}
