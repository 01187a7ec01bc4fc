import { expect, test } from "vitest";
import { parsePlace } from "../sheet/address";
import { BLANK, Cache } from "./cache";

test("a formula that is loaded before the room's first results awaits its own", () => {
  const cache = new Cache();
  const cells = [
    { ...BLANK, cell: "S!A1", value: 2 },
    { ...BLANK, cell: "S!A2", formula: "=A1" },
  ];
  const awaited = () => cells.map(({ cell }) => cache.get(parsePlace(cell))?.calculating ?? false);

  cache.load({ type: "watched", ranges: ["S!A1:A2"], cells, values_version: -1 }, []);
  expect(awaited()).toEqual([false, true]);

  cache.setResult({ cell: "S!A2", value: 2, spilled_from: null, flagged: false });
  expect(awaited()).toEqual([false, false]);
});
