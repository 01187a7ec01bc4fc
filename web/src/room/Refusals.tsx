import { choicesFor, typedIn } from "../desk/choices";
import type { Desk } from "../desk/desk";
import { focusSheet } from "../grid/CellInput";
import { Icon } from "../Icon";
import { Spared } from "../past/Undoing";
import type { Command, Obstacle } from "../protocol";
import { formatPlace, parseArea, parsePlace } from "../sheet/address";
import { display } from "../sheet/display";
import type { CellChange, Entry, Trouble } from "../sync/entry";
import { isNotebookEdit } from "../sync/manuscript";
import { Person } from "./Person";

const CARDS_SHOWN = 3;
const ROWS_SHOWN = 50;
const HELD_UP = "It was held back because a change that you made just before it was not saved.";

/** What the room would not take, each with its text and what can be done about it. */
export function Refusals({ desk }: { desk: Desk }) {
  const { outbox, writer, manuscript } = desk.joined;
  const kept = outbox.kept.filter((entry) => !isNotebookEdit(entry));
  const heldUp = kept.filter(
    (entry) => entry.stored.trouble?.reason === "after_refused" && entry.changes.length > 0,
  );
  const more = kept.length - CARDS_SHOWN;
  return (
    <div className="refusals">
      {kept.slice(0, CARDS_SHOWN).map((entry) => (
        <Refusal key={entry.id} desk={desk} entry={entry} />
      ))}
      {(more > 0 || heldUp.length > 1) && (
        <p className="toast">
          {more > 0 && `${more} more to decide.`}
          {heldUp.length > 1 && (
            <button onClick={() => heldUp.forEach((entry) => writer.retry(entry))}>
              Send the {heldUp.length} held-up edits
            </button>
          )}
        </p>
      )}
      {manuscript.isStuck && desk.tab !== "notebook" && (
        <p className="toast" role="alert">
          Some of what you wrote in the notebook is not saved.
          <button onClick={() => desk.showTab("notebook")}>Show</button>
        </p>
      )}
      {desk.session.isBlind && (
        <p className="toast" role="status">
          Some of these cells are not loaded, so they may only look empty. If you type over a value,
          you will be asked which to keep when the connection is back.
        </p>
      )}
      <Spared desk={desk} />
      {desk.notice && (
        <p className="toast" role="alert">
          {desk.notice}
          <button className="quiet" aria-label="Dismiss" onClick={() => desk.tell(undefined)}>
            <Icon name="close" />
          </button>
        </p>
      )}
    </div>
  );
}

const HEADINGS: Partial<Record<Command["type"], string>> = {
  approve: "Not approved",
  approve_all: "None was approved",
  reject_all: "None was rejected",
  reject: "Not rejected",
  say: "Your message was not sent",
  sign_off: "Not signed off",
  link: "Not linked",
  stop: "Not stopped",
  continue: "Not continued",
  undo: "Not undone",
  restore: "Not restored",
  sort: "Not sorted",
  move: "Not moved",
  replace: "Nothing was replaced",
  define_name: "The name was not changed",
  comment: "Your comment was not sent",
  reply: "Your comment was not sent",
};

function heading({ changes, stored }: Entry): string {
  const own = HEADINGS[stored.command.type];
  if (own) return own;
  if (stored.command.type.endsWith("_chart")) return "Your chart was not saved";
  if (changes.length === 0) return "That was not done";
  if (stored.trouble?.reason === "conflict") return "Someone else changed this first";
  return stored.trouble?.reason === "lost" ? "Your edit was lost" : "Your edit was not saved";
}

function Refusal({ desk, entry }: { desk: Desk; entry: Entry }) {
  const { trouble, command } = entry.stored;
  if (!trouble) return null;
  const choices = choicesFor(desk, entry, trouble);
  // The table says who changed it, and to what in the cell's own format.
  const isInTable =
    trouble.reason === "conflict" && entry.changes.length > 0 && !!trouble.cells[0]?.author;
  return (
    <section className="refusal" role="alert" aria-label={heading(entry)}>
      <h2>
        <Icon name="alert" /> {heading(entry)}
      </h2>
      {!isInTable && <p>{trouble.reason === "after_refused" ? HELD_UP : trouble.message}</p>}
      {"text" in command && <blockquote>{command.text}</blockquote>}
      {"title" in command && command.title && <blockquote>{command.title}</blockquote>}
      {command.type === "define_name" && command.formula && (
        <blockquote>{`${command.name} ${command.formula}`}</blockquote>
      )}
      {entry.changes.length > 0 && <Comparison desk={desk} entry={entry} trouble={trouble} />}
      <div className="actions">
        {choices.map(({ label, run }) => (
          <button
            key={label}
            onClick={() => {
              desk.attempt(run);
              focusSheet();
            }}
          >
            {label}
          </button>
        ))}
      </div>
    </section>
  );
}

type Row = Readonly<{
  cell: string;
  theirs?: Pick<Obstacle, "value" | "formula" | "author">;
  mine?: CellChange;
}>;

function Comparison({ desk, entry, trouble }: { desk: Desk; entry: Entry; trouble: Trouble }) {
  const { view, replica } = desk.joined;
  const { changes, places, stored } = entry;
  const isConflict = trouble.reason === "conflict";
  const all = isConflict ? trouble.cells.length : changes.length;
  const rows: Row[] = isConflict
    ? trouble.cells.slice(0, ROWS_SHOWN).map((theirs, i) => {
        const index = stored.stopped?.[i] ?? -1;
        const place = entry.followed ? places[index] : undefined;
        return { cell: place ? formatPlace(place) : theirs.cell, theirs, mine: changes[index] };
      })
    : changes.slice(0, ROWS_SHOWN).map((mine, i) => {
        const place = trouble.reason === "cell_deleted" ? undefined : places[i];
        return {
          cell: place ? formatPlace(place) : mine.cell,
          theirs: place && view.cell(place),
          mine,
        };
      });
  return (
    <div className="comparison">
      <table>
        <thead>
          <tr>
            <th>Cell</th>
            <th>{isConflict ? "Theirs" : "Now"}</th>
            <th>Mine</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ cell, theirs, mine }) => (
            <tr key={cell}>
              <th>
                <button className="address" onClick={() => desk.goTo(parseArea(cell))}>
                  {cell}
                </button>
              </th>
              <td>
                {theirs && (
                  <b>
                    {theirs.formula ??
                      (display(theirs.value, view.cell(parsePlace(cell))?.format) || "blank")}
                  </b>
                )}
                {theirs?.author && <Person who={theirs.author} members={replica.room.members} />}
              </td>
              <td>{mine && <b>{typedIn(mine) || "blank"}</b>}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {all > ROWS_SHOWN && <p>And {all - ROWS_SHOWN} more.</p>}
      {isConflict && changes.length > all && (
        <p>Keep theirs and Use mine both save the rest of your edit.</p>
      )}
    </div>
  );
}
