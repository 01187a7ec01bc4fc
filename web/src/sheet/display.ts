/** How a value reads in a cell, and in the editor. */

import {
  addLocale,
  format,
  getFormatDateInfo,
  isDateFormat,
  isPercentFormat,
  parseValue,
} from "numfmt";

import type { Cell, Conventions } from "../protocol";

export type Value = Cell["value"];
type Entry = Readonly<{ value: Value; formula?: string | null; format?: string | null }>;

export const isError = (value: Value) => typeof value === "object" && value !== null;

/** A tag for private use, so that numfmt's own locales stay as they are. */
const ROOM = "qaa";
/** Excel's short date, which each locale shows in its own way. */
const SHORT_DATE = /^(m\/d\/yyyy|mm-dd-yy)(?= |;|$)/;
const ENGLISH_WORDS =
  "jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun del";
let room = { locale: "en", decimal: ".", date_format: "m/d/yyyy", stems: ENGLISH_WORDS.split(" ") };

let displayed = new WeakMap<Entry, string>();

const stem = (word: string) =>
  word
    .toLowerCase()
    .replace(/^d(e |’)|\.$/, "")
    .slice(0, 3);

/** A page shows one room. Its conventions are the server's, so that what is shown reads back. */
export function showBy(conventions: Conventions): void {
  const { decimal, group, date_format, currency, months, short_months, days, short_days } =
    conventions;
  const names = { mmmm: months, mmm: short_months, dddd: days, ddd: short_days };
  addLocale({ decimal, group, ...names } as Parameters<typeof addLocale>[0], ROOM);
  const words = [
    ...ENGLISH_WORDS.split(" "),
    ...months,
    ...short_months,
    ...days,
    ...short_days,
    currency,
  ];
  room = { locale: ROOM, decimal, date_format, stems: words.map(stem) };
  displayed = new WeakMap();
}

/** The number that typed text plainly is, if it is one. The server reads all the rest. */
export function plainNumber(typed: string): number | undefined {
  const [, whole, sign = room.decimal, fraction = ""] =
    /^(-?(?:0|[1-9]\d{0,14}))(?:([.,])(\d+))?$/.exec(typed) ?? [];
  return whole && sign === room.decimal ? Number(`${whole}.${fraction}`) : undefined;
}

/** All the digits that a spreadsheet keeps, with no format. */
export function plain(value: Value): string {
  if (value === null) return "";
  if (typeof value === "object") return value.error;
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (typeof value === "string") return value;
  const kept = Number(value.toPrecision(15));
  // Typed out in full, more than 15 digits would be taken for an account number.
  return (Math.abs(kept) < 1e15 ? String(kept) : kept.toExponential()).replace(".", room.decimal);
}

export function display(value: Value, pattern?: string | null): string {
  if (typeof value !== "number") return plain(value);
  // An unreadable format in an imported file must not hide the number.
  const options = { locale: room.locale, throws: false, invalid: plain(value) };
  return format(pattern ? inRoom(pattern) : "General", value, options).trim();
}

/** For the grid, which asks again each time that it paints. */
export function displayOnce(entry: Entry): string {
  let text = displayed.get(entry);
  if (text === undefined) displayed.set(entry, (text = display(entry.value, entry.format)));
  return text;
}

/** Ever shorter ways to show a number, if it has no format to keep to. */
export function shortened(value: number, pattern: string | null): string[] {
  if (pattern && pattern !== "General") return [];
  const rounded = [6, 4, 2, 1].map((places) => Number(value.toFixed(places)));
  return [...rounded.filter(Boolean).map(plain), display(value, "0.0E+00")];
}

/** As in Excel, the language in `[$€-407]` names months, and does not change the separators. */
function inRoom(pattern: string): string {
  if (!pattern.includes("[$") || isDateFormat(pattern))
    return pattern.replace(SHORT_DATE, room.date_format);
  return pattern.replace(/\[\$([^\]-]*)-[^\]]*\]/g, (_, sign: string) => sign && `"${sign}"`);
}

/** For the clipboard: a number as it is shown if that hides nothing, else as it is edited. */
export function faithful(value: Value, pattern?: string | null): string {
  if (typeof value !== "number" || !pattern) return plain(value);
  const shown = display(value, pattern);
  const isFigure =
    !isDateFormat(pattern) && /^[-($€£¥ ]*(0|[1-9][\d.,’\s]*|0[.,]\d+)[%)$€£¥ ]*$/.test(shown);
  const digits = shown.replace(new RegExp(`[^\\d${room.decimal}]`, "g"), "").replace(",", ".");
  const read = Number(`${/[-(]/.test(shown) ? "-" : ""}${digits}e${shown.includes("%") ? -2 : 0}`);
  // Quoted and escaped marks, as in 000"."000, only look like separators.
  const isExact = isFigure && read === value && !/["\\][.,]|[0#][\\" ]+[0#]/.test(pattern);
  return isExact ? shown : editable({ value, format: pattern });
}

/** The text that, typed again, gives the same content. */
export function editable({ value, formula, format: pattern }: Entry): string {
  if (formula) return formula;
  if (typeof value === "string") return looksLikeMore(value) ? `'${value}` : value;
  if (typeof value !== "number" || !pattern) return plain(value);
  if (isPercentFormat(pattern)) return `${plain(value * 100)}%`;
  if (!isDateFormat(pattern) || value < 0) return plain(value);
  const { year, month, day } = getFormatDateInfo(pattern);
  if (value < 1) return display(value, "h:mm:ss");
  if (!(year || month || day)) return display(value, "[h]:mm:ss");
  return display(value, Number.isInteger(value) ? "yyyy-mm-dd" : "yyyy-mm-dd h:mm:ss");
}

/** Whether text might be read as something else. A needless apostrophe does no harm. */
function looksLikeMore(text: string): boolean {
  const words = text.match(/\p{L}[\p{L}\p{M}]*/gu) ?? [];
  const mayBeRead = (word: string) =>
    word.length < 3 || /^[A-Z]{3}$/.test(word) || room.stems.includes(stem(word));
  const onlyFigures = /\p{Nd}/u.test(text) && !/^[A-Z]{1,2}\d/.test(text) && words.every(mayBeRead);
  return /^\s*['=+#-]/.test(text) || onlyFigures || parseValue(text) !== undefined;
}
