import { expect, test } from "vitest";

import { contrast, legible } from "../grid/colours";
import { Ruler } from "../grid/ruler";
import { display } from "../sheet/display";
import { shiftOf } from "../sheet/shift";
import { snapshot } from "../sync/world.testing";
import { currencyFormat, withDecimals } from "./numberFormats";

test.each([
  [null, 1.25, 1, "0.000"],
  ["#,##0.0_);(#,##0.0)", 1, -1, "#,##0_);(#,##0)"],
  ['[$-409]0" of 10"', 1, 1, '[$-409]0.0" of 10"'],
  ["0.0E+00", 1, 1, "0.00E+00"],
  ['#,##0,"k"', 1, 1, '#,##0.0,"k"'],
  ["d-mmm-yy", 1, 1, "d-mmm-yy"],
] as const)("the decimals of %s change, and nothing else", (code, value, by, wanted) => {
  expect(withDecimals(code, value, by)).toBe(wanted);
});

test.each([
  ["en-US", "$", "($1,234.50)"],
  ["en-GB", "£", "(£1,234.50)"],
  ["de-DE", "€", "-1,234.50 €"],
  ["de-CH", "CHF", "(CHF 1,234.50)"],
  ["da-DK", "kr.", "-1,234.50 kr."],
  ["pt-BR", "R$", "(R$1,234.50)"],
])("a room in %s formats money in %s", (locale, currency, shown) => {
  const conventions = { ...snapshot(1).room.conventions, currency };
  expect(display(-1234.5, currencyFormat({ locale, conventions }))).toBe(shown);
});

test("a ruler passes over hidden lines, whatever their size", () => {
  const ruler = new Ruler(10, 100, [[[2, 4, 30]], [[3, 5, 0]]]);
  expect(ruler.shown(1, 7)).toEqual([1, 2, 6, 7]);
  expect([ruler.offset(6), ruler.positionAt(39), ruler.positionAt(40)]).toEqual([40, 2, 6]);
  expect([ruler.step(2, 1), ruler.step(6, -1), ruler.step(4, 1)]).toEqual([6, 2, 6]);
  expect([ruler.step(1, -1), ruler.step(99, 5)]).toEqual([1, 100]);
});

test("a workbook's navy is lightened on a dark page, and its yellow is left", () => {
  expect(contrast(legible("#000080", "#15181c"), "#15181c")).toBeGreaterThanOrEqual(4.5);
  expect(legible("#ffff00", "#15181c")).toBe("#ffff00");
});

test("hiding rows moves nothing", () => {
  expect(shiftOf({ type: "hide_rows", sheet: "S", at: 2, count: 1 })).toBeUndefined();
});
