/** Formatting's keys, and its items in the sheet's menus. */

import type { Desk } from "../desk/desk";
import type { MenuGroups, MenuItem } from "../room/Menu";
import { columnName, isWholeColumns, isWholeRows } from "../sheet/address";
import type { Axis } from "../sheet/shift";
import type { Formatting, Looks } from "./looks";
import { NUMBER_FORMATS } from "./numberFormats";

const DIGIT_FORMATS = {
  1: NUMBER_FORMATS.Number,
  2: NUMBER_FORMATS.Time,
  3: NUMBER_FORMATS.Date,
  5: NUMBER_FORMATS.Percent,
};

export const FORMAT_KEYS: Readonly<Record<string, (desk: Desk) => void>> = {
  "ctrl+b": ({ looks }) => looks.toggle("bold"),
  "ctrl+i": ({ looks }) => looks.toggle("italic"),
  "ctrl+u": ({ looks }) => looks.toggle("underline"),
  "ctrl+shift+4": ({ looks }) => looks.currency(),
  ...Object.fromEntries(
    Object.entries(DIGIT_FORMATS).map(([digit, format]) => [
      `ctrl+shift+${digit}`,
      ({ looks }: Desk) => looks.format({ format }),
    ]),
  ),
};

export function borderItems(looks: Looks): MenuGroups {
  const { area } = looks;
  const [top, bottom] = [
    { ...area, bottom: area.top },
    { ...area, top: area.bottom },
  ];
  const item = (label: string, formatting: Formatting, where = area) => ({
    label,
    run: () => looks.format(formatting, where),
  });
  const every = {
    border_top: "thin",
    border_right: "thin",
    border_bottom: "thin",
    border_left: "thin",
  };
  const total = () => {
    looks.format({ style: { border_top: "thin" } }, top);
    looks.format({ style: { border_bottom: "double" } }, bottom);
  };
  return [
    [
      item("Top", { style: { border_top: "thin" } }, top),
      item("Bottom", { style: { border_bottom: "thin" } }, bottom),
      item("Left", { style: { border_left: "thin" } }, { ...area, right: area.left }),
      item("Right", { style: { border_right: "thin" } }, { ...area, left: area.right }),
      { label: "Total: top and double bottom", run: total },
    ],
    [
      item("Outside", { outline: "thin" }),
      item("Thick outside", { outline: "medium" }),
      item("All", { style: every }),
    ],
    [item("None", { clear: ["border_top", "border_right", "border_bottom", "border_left"] })],
  ];
}

function lineItems({ looks, sheet }: Desk, axis: Axis): MenuItem[] {
  const { frozen_rows: rows, frozen_columns: columns } = sheet.arrangement;
  const [, last] = looks.selected(axis);
  const freeze = (count: number) =>
    axis === "rows" ? looks.freeze(count, columns) : looks.freeze(rows, count);
  const through = axis === "rows" ? `row ${last}` : `column ${columnName(last)}`;
  const isAll = last === looks.geometry[axis].most;
  const items: (MenuItem | false)[] = [
    { label: axis === "rows" ? "Row height…" : "Column width…", run: () => looks.askSize(axis) },
    !isAll && { label: `Hide ${axis}`, run: () => looks.hide(axis) },
    looks.hiddenNear(axis).length > 0 && { label: `Unhide ${axis}`, run: () => looks.unhide(axis) },
    !isAll && { label: `Freeze through ${through}`, run: () => freeze(last) },
    { rows, columns }[axis] > 0 && { label: `Unfreeze ${axis}`, run: () => freeze(0) },
  ];
  return items.filter((item) => item !== false);
}

/** For a sheet's tab. */
export function hidingItems(desk: Desk): MenuItem[] {
  const { writer, replica } = desk.joined;
  const { sheets } = replica.room;
  const { name: sheet, arrangement } = desk.sheet;
  const other = sheets.find((one) => one.name !== sheet && !one.arrangement.hidden);
  const hide = () => {
    writer.request({ type: "hide_sheet", sheet });
    if (other) desk.showSheet(other.name);
  };
  const unhiding = sheets
    .filter((one) => one.arrangement.hidden)
    .map(({ name }) => ({
      label: `Unhide ${name}`,
      run: () => {
        writer.request({ type: "unhide_sheet", sheet: name });
        desk.showSheet(name);
      },
    }));
  return other && !arrangement.hidden ? [{ label: "Hide", run: hide }, ...unhiding] : unhiding;
}

/** For whole rows or columns: those of a header's menu. */
export function arrangingItems(desk: Desk): MenuGroups {
  const { area } = desk.cursor;
  return [
    isWholeRows(area) ? lineItems(desk, "rows") : [],
    isWholeColumns(area) ? lineItems(desk, "columns") : [],
  ];
}
