import { expect, test, vi } from "vitest";

import { RoomApi } from "../api";
import { formatArea, parseArea } from "../sheet/address";
import { cell, edited, events, insertRow, World, write } from "../sync/world.testing";
import { Desk } from "./desk";
import { holdCopy, holdPaste, holdText } from "./held";
import { press } from "./keys";

vi.stubGlobal("innerWidth", 1280);
vi.stubGlobal("innerHeight", 760);
vi.stubGlobal("navigator", { platform: "Linux" });
vi.mock("../browser", async (real) => ({ ...(await real<object>()), copy: () => true }));

function open() {
  const world = new World().open();
  world.cells = [cell("Model!B2", 510, 3), cell("Model!B500", 7, 4)];
  const desk = new Desk(world.session, world.joined, new RoomApi("room", "token"));
  const edge = vi.spyOn(desk.api, "edge").mockResolvedValue({ cell: "Model!B500" });
  desk.goTo(parseArea("Model!B2"));
  const keys = (...chords: string[]) => {
    for (const chord of chords) {
      const [ctrlKey, shiftKey] = [chord.includes("ctrl+"), chord.includes("shift+")];
      const key = chord.split("+").at(-1)!;
      press(desk, {
        key,
        code: "",
        ctrlKey,
        shiftKey,
        altKey: chord.includes("alt+"),
        metaKey: false,
      });
    }
  };
  const ended = () => vi.waitUntil(() => !desk.turns.isWaiting, { interval: 1 });
  return { world, desk, edge, keys, ended };
}

test("typing lands where the jump before it leads, whatever is clicked next", async () => {
  const { world, desk, keys, ended } = open();
  keys("ctrl+down", "down");
  holdText(desk, "12");
  keys("backspace", "enter");
  desk.goTo(parseArea("Model!A1"));
  await ended();
  expect(world.joined.outbox.pending[0]?.changes).toMatchObject([
    { cell: "Model!B501", typed: "1" },
  ]);
  expect(formatArea(desk.cursor.area)).toBe("Model!A1");
});

test("a jump is asked for again if its rows move meanwhile", async () => {
  const { world, desk, edge, keys, ended } = open();
  keys("ctrl+down");
  edge.mockResolvedValue({ cell: "Model!B501" });
  world.tell(events(edited(6, { operations: [insertRow(1)] })));
  keys("down");
  await ended();
  expect(desk.cursor.active.row).toBe(502);
});

test("held typing does not vouch for what someone wrote while it waited", async () => {
  const { world, desk, keys, ended } = open();
  keys("ctrl+down", "ctrl+home");
  holdText(desk, "1");
  world.tell(events(edited(6, { changes: [write("Model!A1", 430)] })));
  await ended();
  keys("enter");
  expect(world.commands).toMatchObject([{ changes: [{ cell: "Model!A1", base_version: 0 }] }]);
});

test("typing after a jump that fails is not saved elsewhere", async () => {
  const { world, desk, edge, keys } = open();
  edge.mockRejectedValue(new Error("No answer."));
  keys("ctrl+down");
  holdText(desk, "1");
  keys("enter");
  await vi.waitFor(() => expect(desk.notice).toMatch(/No answer.*ignored/), { interval: 1 });
  expect(world.joined.outbox.pending).toEqual([]);
});

test("text meant for the find bar is not typed in a cell", async () => {
  const { desk, keys, ended } = open();
  keys("ctrl+down", "ctrl+f");
  holdText(desk, "rent");
  await ended();
  expect(desk.editor.draft).toBeUndefined();
});

test("undo waits for the clearing before it", async () => {
  const { world, desk, keys, ended } = open();
  desk.past.undoer.steps.undo = [5];
  desk.goTo(parseArea("Model!B2:B500"));
  keys("delete", "ctrl+z");
  await ended();
  expect(world.commands.map(({ type }) => type)).toEqual(["edit"]);
});

test("a paste brings the copy before it, though that had to be fetched", async () => {
  const { world, desk, keys, ended } = open();
  keys("ctrl+shift+down");
  holdCopy(desk, false);
  desk.goTo(parseArea("Model!D2"));
  holdPaste(desk, { getData: (type) => (type === "text/plain" ? "old" : "") }, true);
  await ended();
  const { changes } = world.joined.outbox.pending[0]!;
  expect([changes[0], changes.at(-1)]).toMatchObject([
    { value: 510 },
    { cell: "Model!D500", value: 7 },
  ]);
});

test("Alt+= sums a run of numbers that goes on past what is loaded", async () => {
  const { world, desk, keys, ended } = open();
  world.cells = Array.from({ length: 600 }, (_, i) => cell(`Model!D${i + 2}`, 1, 3));
  desk.goTo(parseArea("Model!D602"));
  keys("alt+=");
  await ended();
  expect(desk.editor.draft?.text).toBe("=SUM(D2:D601)");
});
