import { useState } from "react";

import type { Desk } from "../desk/desk";
import { focusSheet, isComposing } from "../grid/CellInput";
import { Icon } from "../Icon";
import { formatArea, formatBox, span } from "../sheet/address";
import { areaOf, formulaFor, nameIn, nameOf } from "./names";
import { NamesDialog } from "./NamesDialog";

export const NAME_BOX_ID = "name-box";

/** Go to what the text stands for. A word that stands for nothing yet names the selection. */
function enter(desk: Desk, text: string): void {
  const { replica, writer } = desk.joined;
  const area = areaOf(text, desk.sheet.name, replica.room);
  if (area) return desk.goTo(area);
  const known = nameIn(replica.room, text, desk.sheet.name);
  if (known) return desk.tell(`${known.name} is not a range. It stands for ${known.formula}`);
  if (replica.isReadOnly || !/^[\p{L}_][\p{L}\w.]*$/u.test(text)) {
    return desk.tell(`“${text}” is not a cell, a range or a name for one.`);
  }
  writer.request({ type: "define_name", name: text, formula: formulaFor(desk.cursor.area) });
  desk.tell(`Naming ${formatArea(desk.cursor.area)} “${text}”. Ctrl+Z takes that back.`);
}

export function NameBox({ desk }: { desk: Desk }) {
  const [typed, setTyped] = useState<string>();
  const [isListing, setListing] = useState(false);
  const { draft } = desk.editor;
  const area = draft ? span(draft.place) : desk.cursor.area;
  const close = () => {
    setListing(false);
    requestAnimationFrame(focusSheet);
  };
  return (
    <div className="name-box">
      <input
        id={NAME_BOX_ID}
        aria-label="Go to"
        title={formatBox(area)}
        autoComplete="off"
        spellCheck={false}
        value={typed ?? nameOf(area, desk.joined.replica.room) ?? formatBox(area)}
        onChange={({ target }) => setTyped(target.value)}
        onFocus={({ target }) => target.select()}
        onBlur={() => setTyped(undefined)}
        onKeyDown={(event) => {
          if (isComposing(event) || !["Enter", "Escape"].includes(event.key)) return;
          event.preventDefault();
          if (event.key === "Enter") enter(desk, event.currentTarget.value.trim());
          focusSheet();
        }}
      />
      <button
        className="quiet"
        aria-label="Defined names"
        title="Defined names (Ctrl+G, Tab)"
        aria-haspopup="dialog"
        onClick={() => setListing(true)}
      >
        <Icon name="down" />
      </button>
      {isListing && <NamesDialog desk={desk} onClose={close} />}
    </div>
  );
}
