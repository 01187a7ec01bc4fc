import { expect, test } from "vitest";

import { display, editable, faithful, plainNumber, shortened, showBy } from "./display";

test.each([
  ["0042", null, "'0042"],
  ["=not a formula", null, "'=not a formula"],
  ["true", null, "'true"],
  ["Q3 2024", null, "Q3 2024"],
  [0.07, "0.0%", "7%"],
  [45292, "mmm-yy", "2024-01-01"],
  [45292.5, "m/d/yyyy", "2024-01-01 12:00:00"],
  [1234.5678, "#,##0", "1234.5678"],
])("%s is edited as text that reads back the same", (value, format, text) => {
  expect(editable({ value, format })).toBe(text);
});

test("a number shows even when its format is unreadable", () => {
  expect(display(-1250, "#,##0.00_);(#,##0.00)")).toBe("(1,250.00)");
  expect(display(12.5, '0;0;0;0;0;"')).toBe("12.5");
});

test("the clipboard gets a number as shown only if that hides nothing", () => {
  expect(faithful(-1250, "#,##0.00_);(#,##0.00)")).toBe("(1,250.00)");
  expect(faithful(1234.56, "#,##0")).toBe("1234.56");
  expect(faithful(5000, "#,##0,")).toBe("5000");
  expect(faithful(45356, "dd/mm/yy")).toBe("2024-03-05");
});

test("a room's conventions hold for what is shown, edited and copied", () => {
  const months = ["Januar", "Februar", "März"];
  const names = { months, short_months: months, days: [], short_days: [] };
  showBy({ decimal: ",", group: ".", date_format: "dd.mm.yyyy", currency: "€", ...names });
  expect(display(1234.5, "[$$-409]#,##0.00")).toBe("$1.234,50");
  expect(shortened(1.2340004, null)).toEqual(["1,234", "1,234", "1,23", "1,2", "1,2E+00"]);
  expect(display(1.5)).toBe("1,5");
  expect(display(45356, "m/d/yyyy")).toBe("05.03.2024");
  expect(display(45356, "d mmmm yyyy")).toBe("5 März 2024");
  expect(editable({ value: 1.234, format: "0.00" })).toBe("1,234");
  expect(editable({ value: "5. März 2024" })).toBe("'5. März 2024");
  expect(editable({ value: "Konto 4000" })).toBe("Konto 4000");
  expect(faithful(1234.5, "#,##0.00")).toBe("1.234,50");
  expect([plainNumber("1,5"), plainNumber("1.500")]).toEqual([1.5, undefined]);
});
