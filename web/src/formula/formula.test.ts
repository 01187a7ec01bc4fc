import { expect, test } from "vitest";

import { definition, formulaFor } from "../names/names";
import type { Sheet } from "../protocol";
import { formatArea, parseArea } from "../sheet/address";
import { FUNCTIONS } from "./catalogue";
import { hintAt, offersFor } from "./completer";
import { referencesIn, wantsReference, wordAt } from "./reading";

const book = {
  sheets: [{ name: "Model" }, { name: "Q3 (plan)" }] as Sheet[],
  names: [
    { name: "Rate", sheet: null, formula: "=Model!$B$2" },
    { name: "Rate", sheet: "Q3 (plan)", formula: "=Model!$C$9" },
    { name: "Ratio", sheet: "Q3 (plan)", formula: "=0.4" },
  ],
};
/** A bar stands for the caret. */
const at = (text: string) => [text.replace("|", ""), text.indexOf("|")] as const;

test("references to the same cells share a colour, and text and other workbooks have none", () => {
  const text = `=b2+"A1 Rate"&'q3 (plan)'!A:A+RATE(rate)+LOG10($B$2)+[1]Model!C1+No!A1+T[Rate]`;
  const found = referencesIn(text, "Model", book);
  expect(found.map((r) => [text.slice(r.start, r.end), formatArea(r.area), r.colour])).toEqual([
    ["b2", "Model!B2", 0],
    ["'q3 (plan)'!A:A", "'Q3 (plan)'!A:A", 1],
    ["rate", "Model!B2", 0],
    ["$B$2", "Model!B2", 0],
  ]);
  expect(referencesIn("=Rate", "Q3 (plan)", book)[0]?.area).toEqual(parseArea("Model!C9"));
  expect(referencesIn("see B2", "Model", book)).toEqual([]);
});

test.each([
  ["=|", true],
  ["+|", true],
  ["=SUM(1, |)*2", true],
  ["=A1|", false],
  ["=1+|B2", false],
  ['="a,|', false],
  ["-|", false],
])("a reference can go at %s: %s", (text, expected) => {
  expect(wantsReference(...at(text))).toBe(expected);
});

test.each([
  ["=1+su|", "su"],
  ["=stdev.|)", "stdev."],
  ["=su|m", undefined],
  ["=Q1|", undefined],
  ["=A:A|", undefined],
  ["=Model!A|", undefined],
  ['="su|', undefined],
  ["=1E|", undefined],
  ["su|", undefined],
])("the word at %s is %s", (text, word) => {
  expect(wordAt(...at(text))).toBe(word);
});

test("what is typed in full comes first, and only the names that the sheet knows", () => {
  const offered = (word: string) =>
    offersFor(word, "Model", book, FUNCTIONS).map(({ name }) => name);
  expect(offered("rat")).toEqual(["Rate", "RATE"]);
  expect(offered("sumi")[0]).toBe("SUMIF"); // As Tab gives in Excel.
  expect(offered("sumif")).toEqual(["SUMIF", "SUMIFS"]);
});

test.each([
  ['=IF(A1="a,b(",|', "if_true"],
  ["=ROUND(SUM(1,2)*(3|", "number"],
  ["=round('Q3 (plan)'!A1,|)", "digits"],
  ["=INDEX({1,2},|", "row_number"],
  ["=INDEX(T[[a],[b]],|", "row_number"],
  ["=SUMIFS(a,b,c,|", "range"],
  ["=SUMIFS(a,b,c,d,e,f,|", "criterion"],
  ["=ABS(1,|", undefined],
  ["=ABS(1)|", undefined],
])("the argument at %s is %s", (text, parameter) => {
  const hint = hintAt(...at(text), FUNCTIONS);
  expect(hint?.signature.parameters?.[hint.current]).toBe(parameter);
});

test("a definition names its sheet", () => {
  expect(formulaFor(parseArea("'Q3 (plan)'!B2:C9"))).toBe("='Q3 (plan)'!$B$2:$C$9");
  expect(definition(' B2*Other!C3&"A1"', "Model")).toBe('=Model!B2*Other!C3&"A1"');
});
