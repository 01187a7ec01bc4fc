import { expect, test, vi } from "vitest";

import { RoomApi } from "../api";
import { fillSelection } from "../fill/fill";
import { parseArea, parsePlace } from "../sheet/address";
import { cell, edited, events, insertRow, snapshot, World, write } from "../sync/world.testing";
import { Desk } from "./desk";

vi.stubGlobal("innerWidth", 1280);
vi.stubGlobal("innerHeight", 760);

function open(first = snapshot(5)) {
  const world = new World().open(first);
  return { world, desk: new Desk(world.session, world.joined, new RoomApi("room", "token")) };
}

test("clearing an unsaved edit does not vouch for a write that it hid", async () => {
  const { world, desk } = open();
  world.type("Model!B2", "1");
  world.tell(events(edited(6, { changes: [write("Model!B2", 430)] })));
  await desk.ranges.clear(parseArea("Model!B2"));
  expect(world.commands[1]).toMatchObject({ changes: [{ value: null, base_version: 3 }] });
});

test.each(["+B2*2", "-SUM(B2:B3)*1E3", "=SUM(B2"])(
  "%s is shifted by Ctrl+Enter, and by a fill before it is saved",
  async (typed) => {
    const { world, desk } = open();
    desk.editor.replace(parsePlace("Model!A2"), typed);
    desk.ranges.enter(parseArea("Model!A2:A3"), desk.editor.draft!);
    desk.editor.cancel();
    world.type("Model!C2", typed);
    desk.goTo(parseArea("Model!C2:C3"));
    await fillSelection(desk, "down");
    expect(world.commands).toMatchObject([
      { changes: [{ typed }, { typed, copied_from: "Model!A2" }] },
      {},
      { changes: [{ typed, copied_from: "Model!C2" }] },
    ]);
  },
);

test.each([
  ["-B2*2", "-B3*2"],
  ["- Q3 sales", "- Q3 sales"],
])("%s, being typed as a row is inserted, becomes %s", (before, after) => {
  const { world, desk } = open();
  desk.editor.replace(parsePlace("Model!C2"), before);
  world.tell(events(edited(6, { operations: [insertRow(1)] })));
  expect(desk.editor.draft?.text).toBe(after);
});

test("formatting that was not sent is not shown", () => {
  const { world, desk } = open();
  world.type("Model!B2", "1");
  world.joined.replica.update({ stage: "ended" });
  desk.looks.toggle("bold");
  expect(desk.looks.active?.style?.bold).toBeUndefined();
});

test("a long run of hidden rows is not loaded", () => {
  const first = snapshot(5);
  first.room.sheets[0]!.arrangement.hidden_rows = [[3, 90_000]];
  const panes = open(first).desk.looks.geometry.panes({
    top: 1,
    left: 1,
    bottom: 90_020,
    right: 9,
  });
  expect(panes.map(({ top, bottom }) => [top, bottom])).toEqual([
    [1, 2],
    [90_001, 90_020],
  ]);
});

test("a reload returns to the sheet that was just added", () => {
  const { world, desk } = open();
  desk.awaitSheet("Added");
  const later = snapshot(6);
  later.room.sheets.push({ ...later.room.sheets[0]!, id: 2, name: "Added" });
  world.open(later);
  expect(new Desk(world.session, world.joined, desk.api).sheet.name).toBe("Added");
});

test("offline, cells that are not loaded are said to be so, and a write takes them to be empty", () => {
  const { world } = open();
  world.cells = [cell("Model!E7000", 12, 3)];
  world.hangUp();
  expect(world.session.isBlind).toBe(false);
  world.session.watch([parseArea("Model!A6990:F7010")]);
  expect(world.session.isBlind).toBe(true);
  world.type("Model!E7000", "1");
  const { stored, changes } = world.joined.outbox.pending[0]!;
  expect([stored.unread, changes[0]?.base_version]).toEqual([undefined, 0]);
});

test("a filter says that it is busy until it has read its column", async () => {
  const { world, desk } = open();
  world.cells = [cell("Model!B500", 7, 3)];
  desk.filter.choosing = { area: parseArea("Model!A1:C500"), column: 2, label: "", cells: [] };
  const deciding = desk.filter.decide({ without: new Set(["7"]) });
  expect(desk.filter.isBusyOn("Model")).toBe(true);
  await deciding;
  expect([desk.filter.isBusyOn("Model"), desk.filter.hides("Model", 500)]).toEqual([false, true]);
  expect(world.reads).toEqual([["Model!B1:B500", 5]]);
});
