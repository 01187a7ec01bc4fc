import { expect, test, vi } from "vitest";

import type { ServerFrame } from "../protocol";
import { parseArea } from "../sheet/address";
import { HEARTBEAT_MS, SILENCE_MAX_MS } from "./link";
import { ANA, BEN, cell, edited, events, insertRow, snapshot, World, write } from "./world.testing";

function applied(op_id: string, version: number): ServerFrame {
  return {
    type: "receipt",
    receipt: { ok: true, status: "applied", op_id, version, run: null, skipped: [], notes: [] },
  };
}

function refused(op_id: string, reason: "conflict" | "after_refused", at?: string): ServerFrame {
  const theirs = { expected: 3, actual: 6, value: 430, formula: null, author: BEN };
  const cells = at ? [{ cell: at, ...theirs }] : [];
  return { type: "receipt", receipt: { ok: false, op_id, reason, message: "", cells } };
}

test("an edit shows at once, and as saved only after its receipt", () => {
  const world = new World().open();
  world.type("Model!B2", "420");
  expect([world.shows("Model!B2"), world.session.saving]).toEqual([420, "saving"]);
  expect(world.commands).toMatchObject([
    { as_of: 5, history: "h5", changes: [{ base_version: 3 }] },
  ]);
  world.tell({ type: "status", can_save: false, calculating: false });
  expect(world.session.saving).toBe("store_failing");
  world.tell({ type: "status", can_save: true, calculating: false }, applied("op1", 6));
  expect(world.session.saving).toBe("saved");
});

test("unanswered commands are resent unchanged and in order, after a drop and a reload", () => {
  const world = new World().open();
  world.type("Model!B2", "1");
  world.type("Model!B2", "2");
  const first = world.commands;
  expect(first[1]?.after).toBe("op1");

  world.hangUp();
  expect(world.session.saving).toBe("offline");
  world.pass(250);
  world.accept();
  expect(world.sent).toMatchObject([{ type: "hello", history: "h5" }]);
  world.tell(events(edited(6, {})));
  expect(world.commands).toEqual(first);

  expect(world.open(snapshot(9)).commands).toEqual(first);
  expect(world.shows("Model!B2")).toBe(2);
});

test("a repeated event is ignored, and a gap ends the connection", () => {
  const world = new World().open();
  const sixth = edited(6, { operations: [insertRow(1)] });
  world.tell(events(sixth), events(sixth));
  expect(world.shows("Model!B3")).toBe(510);
  world.tell(events(edited(8, { changes: [write("Model!B3", 1)] })));
  expect([world.shows("Model!B3"), world.closedWith]).toEqual([510, [4000]]);
});

test("an unanswered heartbeat drops the link, without leaving the room", () => {
  const world = new World().open();
  world.pass(HEARTBEAT_MS);
  world.tell({ type: "status", can_save: true, calculating: false });
  world.pass(HEARTBEAT_MS);
  expect(world.session.saving).toBe("saved");
  world.pass(SILENCE_MAX_MS);
  expect([world.session.saving, world.closedWith]).toEqual(["offline", [4000]]);
});

test("a watch that is too large is not asked for again, and does not stop the next", () => {
  const world = new World().open();
  const watches = () => world.sent.filter(({ type }) => type === "watch").length;
  const before = watches();
  world.session.watch([parseArea("Model!A900:C909")]);
  world.tell({ type: "error", error: "over_limit", message: "", op_id: null });
  expect(watches()).toBe(before + 1);
  world.session.watch([parseArea("Model!A5000:C5009")]);
  expect(watches()).toBe(before + 2);
});

test("an unsaved edit moves down with its row, and the view is watched again", () => {
  const world = new World().open();
  world.type("Model!B2", "420");
  world.tell(events(edited(6, { operations: [insertRow(1)] })));
  expect([world.shows("Model!B2"), world.shows("Model!B3")]).toEqual([null, 420]);
  expect(world.sent.at(-1)?.type).toBe("watch");
});

test("a row of one's own shows before its receipt, and typing lands in it", () => {
  const world = new World().open();
  world.joined.writer.request({ type: "insert_rows", sheet: "Model", at: 2, count: 1 });
  world.type("Model!B2", "7");
  expect(world.commands[1]).toMatchObject({ after: "op1", changes: [{ base_version: 0 }] });
  expect([world.shows("Model!B2"), world.shows("Model!B3")]).toEqual([7, 510]);
  world.tell(events(edited(6, { operations: [insertRow(1)] })));
  expect([world.shows("Model!B3"), world.shows("Model!B4")]).toEqual([7, 510]);
  world.tell(events(edited(7, { author: ANA, op_id: "op1", operations: [insertRow(3)] })));
  expect([world.shows("Model!B3"), world.shows("Model!B4")]).toEqual([7, 510]);
});

test("a cell that was not loaded is read as it stood when the person acted", async () => {
  const world = new World().open();
  world.cells = [cell("Model!B900", 1, 4)];
  world.type("Model!B900", "2");
  world.type("Model!B2", "3");
  world.tell(events(edited(6, { changes: [write("Model!B900", 99)] })));
  await vi.waitFor(() => expect(world.commands).toHaveLength(2));
  expect(world.reads).toEqual([["Model!B900", 5]]);
  expect(world.commands[0]).toMatchObject({ op_id: "op1", changes: [{ base_version: 4 }] });
});

test("a conflict outlives a reload, and using mine quotes the version that was shown", () => {
  const world = new World().open();
  world.type("Model!B2", "420");
  world.tell(refused("op1", "conflict", "Model!B2"));
  world.open(snapshot(9), [cell("Model!B2", 999, 9)]);
  expect(world.commands).toEqual([]);
  world.joined.writer.useMine(world.joined.outbox.kept[0]!);
  expect(world.commands).toMatchObject([{ changes: [{ typed: "420", base_version: 6 }] }]);
});

test("edits held up by an unrelated refusal are resent in order, on what did apply", () => {
  const world = new World().open();
  for (const at of ["A1", "A2", "B2", "A2", "B2"]) world.type(`Model!${at}`, "1");
  world.tell(applied("op1", 6), refused("op2", "conflict", "Model!A2"));
  world.tell(refused("op3", "after_refused"), refused("op4", "after_refused"));
  expect(world.commands).toHaveLength(5);
  world.tell(refused("op5", "after_refused"));
  const changes = [{ cell: "Model!B2", base_version: 3 }];
  expect(world.commands.slice(5)).toMatchObject([
    { op_id: "op6", after: "op1", as_of: 5, changes },
    { op_id: "op7", after: "op6", as_of: 5, changes },
  ]);
  expect(world.joined.outbox.kept.map(({ id }) => id)).toEqual(["op2", "op4"]);
});

test("edits made on a row that was never inserted wait for their writer", () => {
  const world = new World().open();
  world.type("Model!A1", "1");
  world.joined.writer.request({ type: "insert_rows", sheet: "Model", at: 2, count: 1 });
  world.type("Model!B5", "7");
  world.tell(refused("op1", "conflict", "Model!A1"));
  world.tell(refused("op2", "after_refused"), refused("op3", "after_refused"));
  expect([world.commands.length, world.joined.outbox.kept.length]).toEqual([3, 3]);
});

test("after a restore nothing is sent, and lost and unsent edits wait to be confirmed", async () => {
  const world = new World().open();
  world.type("Model!A1", "survives");
  world.type("Model!A2", "lost");
  world.tell(applied("op1", 6), applied("op2", 7));
  world.hangUp();
  world.type("Model!A3", "unsent");
  world.log = [edited(6, { op_id: "op1" }), edited(7, {})];
  world.pass(250);
  world.accept();
  world.tell(snapshot(8, true));
  const kept = () => world.joined.outbox.kept.map(({ id, stored }) => [id, stored.trouble?.reason]);
  await vi.waitFor(() =>
    expect(kept()).toEqual([
      ["op2", "lost"],
      ["op3", "history_changed"],
    ]),
  );
  expect(world.commands).toEqual([]);
});

test("typing over an unsaved edit does not vouch for a write that it hid", () => {
  const world = new World().open();
  world.type("Model!B2", "1");
  world.tell(events(edited(6, { changes: [write("Model!B2", 430)] })));
  world.type("Model!B2", "2");
  expect(world.commands[1]).toMatchObject({ after: "op1", changes: [{ base_version: 3 }] });
});

test("after a reload, an unanswered row of one's own is not drawn a second time", () => {
  const world = new World().open();
  world.joined.writer.request({ type: "insert_rows", sheet: "Model", at: 1, count: 1 });
  world.open(snapshot(6), [cell("Model!B3", 510, 3)]);
  expect(world.shows("Model!B3")).toBe(510);
  world.type("Model!B3", "420");
  expect(world.commands[1]).toMatchObject({ as_of: 6, changes: [{ base_version: 3 }] });
  expect(world.commands[1]?.after).toBeUndefined();
});

test("typing under a row of one's own follows that row, not an edit that is tried again", () => {
  const world = new World().open();
  world.type("Model!B2", "420");
  world.tell(refused("op1", "conflict", "Model!B2"));
  world.joined.writer.request({ type: "insert_rows", sheet: "Model", at: 1, count: 1 });
  world.joined.writer.useMine(world.joined.outbox.kept[0]!);
  world.type("Model!B5", "7");
  expect(world.commands.map(({ after }) => after)).toEqual([
    undefined,
    undefined,
    undefined,
    "op2",
  ]);
});
