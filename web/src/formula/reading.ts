/** What a half-written formula says: its references, and what the caret is in. */

import { areaOf, nameIn, type Book } from "../names/names";
import { formatArea, parseBox, type Area } from "../sheet/address";
import { REFERENCE } from "../sheet/references";

/** References to the same cells share a `colour`, counted from 0. */
export type Reference = Readonly<{ start: number; end: number; area: Area; colour: number }>;
type Call = Readonly<{ name: string; argument: number }>;

/** Text, a quoted sheet, a table's columns and an array constant, closed or not. */
const LITERAL = /"[^"]*"?|'[^']*'?|\[(?:[^[\]]|\[[^\]]*\]?)*\]?|\{[^}]*\}?/g;
const WORD = String.raw`(?<![\p{L}\w.$!:#'\]])[\p{L}_\\][\p{L}\w.]*`;
const NAME = new RegExp(String.raw`${WORD}(?![\p{L}\w.(!:[$])`, "gu");
const LAST_WORD = new RegExp(`${WORD}$`, "u");

/** The server also reads `+B2` as a formula. */
export const isFormula = (text: string) => /^[=+]/.test(text);

/** The text at the same length, with nothing in its literals that could pass for syntax. */
const masked = (text: string) => text.replace(LITERAL, (literal) => "#".repeat(literal.length));

export function referencesIn(text: string, home: string, book: Book): Reference[] {
  if (!isFormula(text)) return [];
  const cells = [...text.matchAll(REFERENCE)].filter(
    // One that follows a bracket or a colon is in another workbook, or a run of sheets.
    ({ 1: sheet, 2: range, index }) => range && !(sheet && /[\]:]/.test(text[index - 1] ?? "")),
  );
  const names = [...masked(text).matchAll(NAME)].filter(([word]) => nameIn(book, word, home));
  const colours = new Map<string, number>();
  return [...cells, ...names]
    .sort((a, b) => a.index - b.index)
    .flatMap(({ 0: spelt, index: start }) => {
      const area = areaOf(spelt, home, book);
      if (!area) return [];
      const colour = colours.get(formatArea(area)) ?? colours.size;
      colours.set(formatArea(area), colour);
      return [{ start, end: start + spelt.length, area, colour }];
    });
}

/** Whether a reference could be put in at the caret. */
export function wantsReference(text: string, caret: number): boolean {
  const before = masked(text.slice(0, caret)).trimEnd();
  const isFree = /^\s*($|[-+*/^&=<>),])/.test(text.slice(caret));
  return isFormula(text) && /[-+*/^&=<>(,:]$/.test(before) && isFree;
}

/** The start of a function or a name, if one ends at the caret. */
export function wordAt(text: string, caret: number): string | undefined {
  if (!isFormula(text) || /^[\p{L}\w.$!:]/u.test(text.slice(caret))) return undefined;
  const word = LAST_WORD.exec(masked(text.slice(0, caret)))?.[0];
  return word && !parseBox(word) ? word : undefined;
}

/** The innermost function whose brackets hold the caret. */
export function callAt(text: string, caret: number): Call | undefined {
  if (!isFormula(text)) return undefined;
  const open: { name: string; argument: number }[] = [];
  let word = "";
  for (const [token] of masked(text.slice(0, caret)).matchAll(/[\p{L}\w.]+|./gsu)) {
    const inner = open.at(-1);
    if (token === "(") open.push({ name: word.toUpperCase(), argument: 0 });
    else if (token === ")") open.pop();
    else if (token === "," && inner) inner.argument += 1;
    word = /^\p{L}/u.test(token) ? token : "";
  }
  return open.findLast(({ name }) => name);
}
