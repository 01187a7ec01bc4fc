/** The references in a formula's text. */

import { columnName, parseBox, quoteSheet, unquoteSheet, type Box } from "./address";
import { shiftArea, type Shift } from "./shift";

const CELL = String.raw`\$?[a-z]{1,3}\$?\d+`;
const RANGE = String.raw`${CELL}(?::${CELL})?|\$?[a-z]{1,3}:\$?[a-z]{1,3}|\$?\d+:\$?\d+`;
const SHEET = String.raw`'(?:[^']|'')+'|[\p{L}\w.]+`;
/** Matches text and brackets too, so as to pass over them. A reference has its range in group 2. */
export const REFERENCE = new RegExp(
  String.raw`"[^"]*"?|\[[^\]]*\]?|(?<![\p{L}\w.$'])(?:(${SHEET})!)?(${RANGE})(?![\p{L}\w(\[!'])`,
  "giu",
);

/** A word that is neither part of a number nor a function's name. */
const PROSE = /(?<![\p{L}\w.])\p{L}[\p{L}\w.]*(?![\p{L}\w.(])/u;

/** As the server reads typed text: `-B2*2` needs no equals sign, but `- Q3 sales` is text. */
export function readsAsFormula(typed: string): boolean {
  if (!/^[+-]/.test(typed)) return typed.startsWith("=");
  const hasReference = [...typed.matchAll(REFERENCE)].some(([, , range]) => range);
  return hasReference && !PROSE.test(typed.replace(REFERENCE, " "));
}

/**
 * Keep a formula that is on screen pointing at the same cells. The server does this for what it
 * stores, but it cannot reach text that is still being typed or is on the clipboard.
 */
export function shiftFormula(formula: string, home: string, shift: Shift): string {
  return formula.replace(REFERENCE, (whole, named?: string, range?: string) => {
    const box = range === undefined ? undefined : parseBox(range);
    const sheet = named === undefined ? home : unquoteSheet(named);
    if (!box || !range || sheet.toLowerCase() !== shift.sheet.toLowerCase()) return whole;
    const moved = shiftArea({ ...box, sheet: shift.sheet }, shift);
    if (!moved) return "#REF!";
    return (named === undefined ? "" : `${quoteSheet(moved.sheet)}!`) + respell(range, moved);
  });
}

/** F4: the next of A1, $A$1, A$1 and $A1, for the reference at the caret. */
export function cycleAnchors(formula: string, caret: number) {
  const found = [...formula.matchAll(REFERENCE)].find(
    (match) => match[2] && match.index <= caret && caret <= match.index + match[0].length,
  );
  const range = found?.[2];
  if (!found || !range) return undefined;
  const [column, row] = [/^\$[a-z]/i.test(range), /^[^:]*\$\d/.test(range)];
  const isCell = /[a-z]\$?\d/i.test(range);
  const [fixColumn, fixRow] = [!column, isCell ? column === row : !row];
  const text = range
    .replaceAll("$", "")
    .replace(/[a-z]+/gi, (name) => (fixColumn ? "$" : "") + name)
    .replace(/\d+/g, (number) => (fixRow ? "$" : "") + number);
  const end = found.index + found[0].length;
  return { text, start: end - range.length, end };
}

/** Put the box's edges into a reference, keeping its dollar signs. */
function respell(range: string, box: Box): string {
  const corners = range
    .split(":")
    .map((text, last) =>
      text
        .replace(/[a-z]+/i, columnName(last ? box.right : box.left))
        .replace(/\d+/, String(last ? box.bottom : box.top)),
    );
  return corners.join(":");
}
