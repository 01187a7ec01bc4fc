/** Defined names, and the cells that they stand for. */

import type { Name, Outline } from "../protocol";
import { formatBox, parseBox, quoteSheet, unquoteSheet, type Area } from "../sheet/address";
import { REFERENCE } from "../sheet/references";

export type Book = Pick<Outline, "names" | "sheets">;

const same = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

/** As a formula on the sheet `home` finds it: the sheet's own name hides the workbook's. */
export function nameIn({ names }: Book, word: string, home: string): Name | undefined {
  const found = names.filter(({ name }) => same(name, word));
  return found.find(({ sheet }) => sheet === home) ?? found.find(({ sheet }) => !sheet);
}

/** The area that an address or a defined name stands for. */
export function areaOf(text: string, home: string, book: Book): Area | undefined {
  const address = nameIn(book, text, home)?.formula.slice(1) ?? text;
  const bang = address.lastIndexOf("!");
  const wanted = bang < 0 ? home : unquoteSheet(address.slice(0, bang));
  const sheet = book.sheets.find(({ name }) => same(name, wanted));
  const box = parseBox(address.slice(bang + 1));
  return sheet && box && { ...box, sheet: sheet.name };
}

/** Such as `=Model!$B$2:$B$9`. */
export const formulaFor = (area: Area) =>
  `=${quoteSheet(area.sheet)}!${formatBox(area).replace(/[A-Z]+|\d+/g, "$$$&")}`;

/** A name for exactly this area. */
export function nameOf(area: Area, { names }: Book): string | undefined {
  const wanted = formulaFor(area);
  return names.find(
    ({ formula, sheet }) => formula === wanted && (sheet ?? area.sheet) === area.sheet,
  )?.name;
}

/** A definition belongs to no sheet, so a reference that names none is given `home`. */
export function definition(typed: string, home: string): string {
  const text = typed.trim().replace(/^=?/, "=");
  return text.replace(REFERENCE, (whole, sheet?: string, range?: string) =>
    range && !sheet && parseBox(range) ? `${quoteSheet(home)}!${range}` : whole,
  );
}
