import { useEffect, useState, type FormEvent } from "react";

import type { Desk } from "../desk/desk";
import type { Name } from "../protocol";
import { Dialog } from "../room/Dialog";
import type { Basis } from "../sync/view";
import { areaOf, definition, formulaFor } from "./names";

const LISTED_MAX = 200;

/**
 * Until its formula is typed in, a new name stands for the selection. From then on it keeps the
 * `basis` that the person saw, so that a change made since is a conflict.
 */
type Form = Readonly<Omit<Name, "formula"> & { isNew: boolean; formula?: string; basis?: Basis }>;

const BLANK: Form = { name: "", sheet: null, isNew: true };

export function NamesDialog({ desk, onClose }: { desk: Desk; onClose: () => void }) {
  const { replica, writer, view, outbox } = desk.joined;
  const { room, isReadOnly } = replica;
  const [form, setForm] = useState(BLANK);
  const [sought, setSought] = useState("");

  // The card of a refusal lies under the dialog.
  const [refusedBefore] = useState(outbox.kept.length);
  const isRefused = outbox.kept.length > refusedBefore;
  useEffect(() => void (isRefused && onClose()));

  const name = form.name.trim();
  const { formula: typed = formulaFor(desk.cursor.area), basis = view.basis } = form;
  const isTaken =
    form.isNew && room.names.some((n) => !n.sheet && n.name.toLowerCase() === name.toLowerCase());
  const send = (formula: string | null) => {
    writer.request({ type: "define_name", name, sheet: form.sheet, formula }, basis);
    setForm(BLANK);
  };
  const save = (event: FormEvent) => {
    event.preventDefault();
    send(definition(typed, form.sheet ?? desk.sheet.name));
  };
  const found = room.names
    .filter((each) => each.name.toLowerCase().includes(sought.toLowerCase()))
    .sort((a, b) => a.name.localeCompare(b.name));

  const row = (each: Name) => {
    const area = areaOf(each.formula.slice(1), desk.sheet.name, room);
    const go = () => {
      onClose();
      if (area) desk.goTo(area);
    };
    const change = () => {
      setForm({ ...each, isNew: false, basis: view.basis });
      document.getElementById("name-formula")?.focus();
    };
    return (
      <tr key={`${each.sheet}!${each.name}`}>
        <th scope="row">
          {each.name} {each.sheet && <small>on {each.sheet}</small>}
        </th>
        <td>
          {area ? (
            <button className="address" title={`Select ${each.name}`} onClick={go}>
              {each.formula}
            </button>
          ) : (
            each.formula
          )}
        </td>
        <td>
          {!isReadOnly && (
            <button className="quiet" aria-label={`Change ${each.name}`} onClick={change}>
              Change
            </button>
          )}
        </td>
      </tr>
    );
  };

  return (
    <Dialog title="Defined names" onClose={onClose}>
      {!isReadOnly && (
        <form className="name-form" onSubmit={save}>
          <label>
            Name
            <input
              required
              readOnly={!form.isNew}
              spellCheck={false}
              maxLength={255}
              value={form.name}
              onChange={({ target }) => setForm({ ...form, name: target.value })}
            />
          </label>
          <label>
            Stands for
            <input
              required
              id="name-formula"
              spellCheck={false}
              value={typed}
              onChange={({ target }) => setForm({ ...form, formula: target.value, basis })}
            />
          </label>
          <button className="primary" disabled={isTaken}>
            {form.isNew ? "Define" : "Save"}
          </button>
          {isTaken && <p role="alert">{name} is taken. Change it in the list.</p>}
          {!form.isNew && (
            <p>
              <span>If you delete it, formulas that use it become #NAME?.</span>
              <button type="button" onClick={() => send(null)}>
                Delete the name
              </button>
              <button type="button" onClick={() => setForm(BLANK)}>
                Cancel
              </button>
            </p>
          )}
        </form>
      )}
      {room.names.length > 10 && (
        <input
          type="search"
          aria-label="Find a name"
          placeholder="Find a name"
          value={sought}
          onChange={({ target }) => setSought(target.value)}
        />
      )}
      {room.names.length === 0 ? (
        <p>This workbook has no names yet.</p>
      ) : (
        <div className="name-list">
          <table aria-label="Names">
            <tbody>{found.slice(0, LISTED_MAX).map(row)}</tbody>
          </table>
        </div>
      )}
      {found.length > LISTED_MAX && <p>And {found.length - LISTED_MAX} more.</p>}
    </Dialog>
  );
}
