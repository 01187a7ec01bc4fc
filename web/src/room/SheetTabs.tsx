import { useState, type KeyboardEvent } from "react";

import { OpenThreads } from "../comments/OpenThreads";
import type { Desk } from "../desk/desk";
import { chord } from "../desk/keys";
import { SelectionTotals } from "../formula/SelectionTotals";
import { focusSheet } from "../grid/CellInput";
import { Icon } from "../Icon";
import { hidingItems } from "../looks/actions";
import { SHEET_NAME_MAX_CHARS } from "../protocol";
import { Confirm } from "./Confirm";
import { Dialog } from "./Dialog";
import { below, Menu, type MenuAt } from "./Menu";

export function SheetTabs({ desk }: { desk: Desk }) {
  const { replica, writer } = desk.joined;
  const { sheets } = replica.room;
  const [menu, setMenu] = useState<MenuAt>();
  const [asking, setAsking] = useState<{ to: "rename" | "delete"; sheet: string }>();
  const ask = (to: "rename" | "delete") => () => setAsking({ to, sheet: desk.sheet.name });
  const done = () => setAsking(undefined);

  const shown = desk.shownSheets;
  const mayChange = !replica.isReadOnly;
  /** The ids of the sheet whose tab is being dragged, and of the one that it is over. */
  const [drag, setDrag] = useState<{ from: number; over?: number }>();
  const indexOf = (id?: number) => sheets.findIndex((sheet) => sheet.id === id);

  /** A sheet takes another's place, and that one steps towards where it came from. */
  const move = (from?: number, to?: number) => {
    const sheet = sheets[indexOf(from)]?.name;
    if (sheet && from !== to && indexOf(to) >= 0) {
      writer.request({ type: "move_sheet", sheet, to: indexOf(to) + 1 });
    }
  };
  const beside = (by: number, id = desk.sheet.id) =>
    shown[shown.findIndex((s) => s.id === id) + by];
  const moves = [
    { label: "Move left", keys: "Shift+Left", to: beside(-1) },
    { label: "Move right", keys: "Shift+Right", to: beside(1) },
  ].flatMap(({ to, ...item }) => (to ? { ...item, run: () => move(desk.sheet.id, to.id) } : []));

  const keyDown = (event: KeyboardEvent<HTMLElement>, id: number) => {
    const [, shift, side] = /^(shift\+)?(left|right)$/.exec(chord(event)) ?? [];
    const next = side && beside(side === "left" ? -1 : 1, id);
    if (!next) return;
    event.preventDefault();
    if (shift) return mayChange && move(id, next.id);
    desk.showSheet(next.name);
    (event.currentTarget.parentElement?.children[shown.indexOf(next)] as HTMLElement).focus();
  };

  const add = () => {
    const taken = new Set(sheets.map(({ name }) => name.toLowerCase()));
    let number = sheets.length + 1;
    while (taken.has(`sheet${number}`)) number += 1;
    writer.request({ type: "add_sheet", name: `Sheet${number}` });
    desk.awaitSheet(`Sheet${number}`);
    focusSheet();
  };

  return (
    <footer className="sheet-bar">
      {mayChange && (
        <button className="quiet" aria-label="Add a sheet" title="Add a sheet" onClick={add}>
          <Icon name="plus" />
        </button>
      )}
      <div className="tabs" role="tablist" aria-label="Sheets">
        {shown.map(({ id, name }) => (
          <button
            key={id}
            role="tab"
            aria-selected={id === desk.sheet.id}
            onClick={() => {
              focusSheet();
              desk.showSheet(name);
            }}
            onKeyDown={(event) => keyDown(event, id)}
            draggable={mayChange}
            data-drop={
              drag?.over === id &&
              drag.from !== id &&
              (indexOf(id) < indexOf(drag.from) ? "before" : "after")
            }
            onDragStart={({ dataTransfer }) => {
              dataTransfer.setData("application/x-sheet", name); // Firefox drags nothing without data.
              setDrag({ from: id });
            }}
            onDragOver={(event) => {
              if (!drag) return;
              event.preventDefault();
              if (drag.over !== id) setDrag({ ...drag, over: id });
            }}
            onDrop={() => move(drag?.from, id)}
            onDragEnd={() => setDrag(undefined)}
            onDoubleClick={mayChange ? ask("rename") : undefined}
            onContextMenu={(event) => {
              event.preventDefault();
              desk.showSheet(name);
              if (mayChange) setMenu(below(event.currentTarget));
            }}
          >
            {name}
          </button>
        ))}
      </div>
      <SelectionTotals desk={desk} />
      <OpenThreads desk={desk} />
      {menu && (
        <Menu
          at={menu}
          items={[
            [
              { label: "Rename…", run: ask("rename") },
              { label: "Delete…", run: ask("delete") },
            ],
            moves,
            hidingItems(desk),
          ]}
          onClose={() => setMenu(undefined)}
        />
      )}
      {asking?.to === "rename" && <Rename desk={desk} sheet={asking.sheet} onClose={done} />}
      {asking?.to === "delete" && <Delete desk={desk} sheet={asking.sheet} onClose={done} />}
    </footer>
  );
}

interface Asking {
  desk: Desk;
  sheet: string;
  onClose: () => void;
}

function Rename({ desk, sheet, onClose }: Asking) {
  const [name, setName] = useState(sheet);
  const rename = () => {
    if (name !== sheet) desk.joined.writer.request({ type: "rename_sheet", sheet, name });
  };
  return (
    <Dialog title="Rename the sheet" onClose={onClose}>
      <form method="dialog" className="link" onSubmit={rename}>
        <input
          required
          aria-label="Sheet name"
          maxLength={SHEET_NAME_MAX_CHARS}
          value={name}
          onFocus={({ target }) => target.select()}
          onChange={({ target }) => setName(target.value)}
        />
        <button className="primary">Rename</button>
      </form>
    </Dialog>
  );
}

function Delete({ desk, sheet, onClose }: Asking) {
  // What is written while the question is on screen must stop the deletion.
  const [basis] = useState(desk.joined.view.basis);
  const decide = (isConfirmed: boolean) => {
    if (isConfirmed) desk.joined.writer.request({ type: "delete_sheet", sheet }, basis);
    onClose();
  };
  return (
    <Confirm title={`Delete ${sheet}?`} action="Delete the sheet" onDecide={decide}>
      It goes for everyone, and formulas that refer to it become #REF!. Ctrl+Z brings it back.
    </Confirm>
  );
}
