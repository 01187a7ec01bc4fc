/** Cells that have been copied, and what pasting them writes. */

import type { Filter } from "../filter/filter";
import { COLUMNS_MAX, ROWS_MAX } from "../protocol";
import { formatPlace, height, holds, parsePlace, placesOf, width } from "../sheet/address";
import type { Area, Place } from "../sheet/address";
import { display, faithful, plain } from "../sheet/display";
import { shiftFormula } from "../sheet/references";
import { shiftPlace, type Shift } from "../sheet/shift";
import { formatTsv } from "../sheet/tsv";
import type { Seen } from "../sync/view";
import { checkCellCount, type Input } from "../sync/writer";

/** `place` is undefined once the cell's row or column is deleted. */
export type Copied = Readonly<{ place: Place | undefined; cell: Seen }>;
export type Placed = Readonly<{ place: Place; input: Input }>;

export function copied(area: Area, cells: readonly Seen[][]): Copied[][] {
  const places = placesOf(area);
  // A formula that is copied with its spilled results needs their cells empty, to spill again.
  const own = (cell: Seen) =>
    cell.spilled_from && holds(area, parsePlace(cell.spilled_from))
      ? { ...cell, value: null }
      : cell;
  return cells.map((row, down) =>
    row.map((cell, i) => ({ cell: own(cell), place: places[down]?.[i] })),
  );
}

export function shiftCopied({ place, cell }: Copied, shift: Shift): Copied {
  if (!place) return { place, cell };
  const formula = cell.formula && shiftFormula(cell.formula, place.sheet, shift);
  return { place: shiftPlace(place, shift), cell: { ...cell, formula } };
}

/** A copy: its formula's references move with it, and its whole look replaces the one there. */
export function inputOf({ place, cell }: Copied): Input {
  const { formula, format, style, unsaved } = cell;
  if (unsaved && "copied_from" in unsaved && unsaved.copied_from) {
    throw new Error("A pasted formula can be copied again once it is saved.");
  }
  const copied_from = place && formatPlace(place);
  const isTyped = unsaved && "typed" in unsaved;
  const source = formula && (isTyped ? { typed: formula } : { formula });
  const content = source ? { ...source, copied_from } : valueOf(cell);
  // Text that the server has yet to read may bring a format of its own.
  return { ...content, format: format ?? (unsaved ? undefined : "General"), style: style ?? {} };
}

/** What a cell shows, to its last digit, without its formula or its style. */
export function resultOf(cell: Seen): Input {
  if (cell.calculating) throw new Error("That was copied before its result came. Copy it again.");
  return { ...valueOf(cell), format: cell.format };
}

export const exactly = (cells: readonly Seen[][]) =>
  JSON.stringify(
    cells.map((row) => row.map((cell) => ({ ...valueOf(cell), format: cell.format }))),
  );

function valueOf({ value, unsaved }: Seen): Input {
  if (unsaved && "typed" in unsaved) return { typed: unsaved.typed };
  return typeof value === "object" && value ? { typed: value.error } : { value };
}

/** Where a block lands: repeated across a selection that it fits evenly, else once. */
export function landing(block: readonly (readonly unknown[])[], at: Area, filter: Filter): Area {
  const [rows, columns] = [block.length, block.reduce((most, r) => Math.max(most, r.length), 0)];
  const shownRows = filter.countShown(at);
  const down = height(at) < ROWS_MAX && shownRows % rows === 0 ? Math.max(shownRows, rows) : rows;
  const across = width(at) < COLUMNS_MAX && width(at) % columns === 0 ? width(at) : columns;
  checkCellCount(down * across);
  let bottom = at.top - 1;
  for (let left = down; left > 0; bottom += 1) if (!filter.hides(at.sheet, bottom + 1)) left -= 1;
  return onSheet({ ...at, bottom, right: at.left + across - 1 });
}

export function onSheet(area: Area): Area {
  if (area.bottom <= ROWS_MAX && area.right <= COLUMNS_MAX) return area;
  throw new Error("That would run past the edge of the sheet.");
}

export function tile(block: readonly (readonly Input[])[], places: readonly Place[][]): Placed[] {
  const columns = block.reduce((most, row) => Math.max(most, row.length), 0);
  return places.flatMap((row, down) =>
    row.flatMap((place, across) => {
      const input = block[down % block.length]?.[across % columns];
      return input ? [{ place, input }] : [];
    }),
  );
}

const shown = ({ value, format }: Seen) => (format ? display(value, format) : plain(value));
const escape = (text: string) => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** Tells Excel to keep text as text, and gives it the digits that a format hides. */
function htmlCell(cell: Seen): string {
  const text = escape(shown(cell)).replaceAll("\n", '<br style="mso-data-placement:same-cell">');
  if (typeof cell.value === "number") return `<td x:num="${cell.value}">${text}</td>`;
  if (typeof cell.value !== "string") return `<td>${text}</td>`;
  return `<td style='mso-number-format:"\\@"'>${text}</td>`;
}

/** For other programs. */
export function exported(cells: readonly Seen[][]) {
  const rows = cells.map((row) => `<tr>${row.map(htmlCell).join("")}</tr>`).join("");
  return {
    "text/plain": formatTsv(
      cells.map((row) => row.map(({ value, format }) => faithful(value, format))),
    ),
    "text/html": `<table xmlns:x="urn:schemas-microsoft-com:office:excel">${rows}</table>`,
  };
}
