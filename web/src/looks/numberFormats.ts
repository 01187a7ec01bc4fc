import { isDateFormat } from "numfmt";

import type { Outline } from "../protocol";
import { display, type Value } from "../sheet/display";

export const NUMBER_FORMATS = {
  General: "General",
  Number: "#,##0.00",
  Thousands: "#,##0",
  Accounting: "#,##0_);(#,##0);–_)",
  Percent: "0%",
  Multiple: '0.0"x"',
  Dollars: "$#,##0.00_);($#,##0.00)",
  Euros: "[$€]#,##0.00_);([$€]#,##0.00)",
  Pounds: "[$£]#,##0.00_);([$£]#,##0.00)",
  Date: "d-mmm-yy",
  "ISO date": "yyyy-mm-dd",
  Month: "mmm-yy",
  Time: "h:mm",
  Text: "@",
} as const;

/** The room's own currency, with its sign on the side where the room's locale has it. */
export function currencyFormat({
  locale,
  conventions,
}: Pick<Outline, "locale" | "conventions">): string {
  const { currency } = conventions;
  const sample = new Intl.NumberFormat(locale, { style: "currency", currency: "EUR" }).format(1);
  const sign = currency === "$" ? "$" : `[$${currency}]`;
  if (/\p{Nd}.*(€|EUR)/u.test(sample)) return `#,##0.00 ${sign}`;
  const amount = `${sign}${/[\p{L}.]$/u.test(currency) ? " " : ""}#,##0.00`;
  return `${amount}_);(${amount})`;
}

/** Quoted, bracketed and escaped parts are passed over. The last alternative is a number's digits. */
const PARTS = /"[^"]*"|\[[^\]]*\]|[\\_*].|e[+-]0+|([#0?,]*[#0?])(?:\.([#0?]*))?/gi;

/** The format with one decimal more or fewer. With none, it starts from what the value shows. */
export function withDecimals(code: string | null, value: Value, by: 1 | -1): string {
  if (!code || code === "General") {
    const shown = typeof value === "number" ? /[.,](\d+)/.exec(display(value))?.[1] : "";
    return withDecimals(shown ? `0.${"0".repeat(shown.length)}` : "0", value, by);
  }
  if (isDateFormat(code) || code.includes("/")) return code;
  return code.replace(PARTS, (part, whole?: string, decimals: string = "") => {
    // Accounting formats show zero as a dash, with question marks for the room of the decimals.
    if (!whole || !/[#0]/.test(whole)) return part;
    const next = by > 0 ? `${decimals}0`.slice(0, 30) : decimals.slice(0, -1);
    return next ? `${whole}.${next}` : whole;
  });
}
