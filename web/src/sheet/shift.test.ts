import { expect, test } from "vitest";

import { formatArea, parseArea } from "./address";
import { cycleAnchors, shiftFormula } from "./references";
import { shiftArea, type Shift } from "./shift";

const rows = (at: number, by: number): Shift => ({ kind: "rows", sheet: "Model", at, by });

test.each([
  ["Model!B2:B4", rows(3, 2), "Model!B2:B6"],
  ["Model!B2:B4", rows(2, 1), "Model!B3:B5"],
  ["Model!B2:B4", rows(4, -3), "Model!B2:B3"],
  ["Model!B2:B4", rows(1, -2), "Model!B1:B2"],
  ["Model!B2:B4", rows(2, -3), undefined],
  ["Model!B:B", rows(1, 5), "Model!B:B"],
  ["'It''s 1!'!B2", rows(1, 5), "'It''s 1!'!B2"],
])("%s follows its rows", (before, shift, after) => {
  const moved = shiftArea(parseArea(before), shift);
  expect(moved && formatArea(moved)).toBe(after);
});

test.each([
  ["=SUM($B$2:b9)+C5*", rows(5, 1), "=SUM($B$2:B10)+C6*"],
  ['=LOG10(A7)&"A7"&Other!A7&Costs[Q7]', rows(5, 1), '=LOG10(A8)&"A7"&Other!A7&Costs[Q7]'],
  ["=model!A7+tax_A7+1E7", rows(5, 1), "=Model!A8+tax_A7+1E7"],
  ["=A5+SUM(5:7)", rows(5, -1), "=#REF!+SUM(5:6)"],
  ["=Model!A1", { kind: "sheet", sheet: "Model", name: "Q3 plan" } as const, "='Q3 plan'!A1"],
])("%s keeps pointing at its cells", (before, shift, after) => {
  expect(shiftFormula(before, "Model", shift)).toBe(after);
});

test.each([
  ["B2", "$B$2"],
  ["$B$2:$C$3", "B$2:C$3"],
  ["B$2", "$B2"],
  ["$B2", "B2"],
  ["2:3", "$2:$3"],
  ["$B:$B", "B:B"],
])("F4 turns %s into %s", (before, text) => {
  const end = 10 + before.length;
  expect(cycleAnchors(`=A1+Model!${before}+1`, end)).toEqual({ text, start: 10, end });
});
