/** Excel's keys. */

import { isFormula } from "../formula/reading";
import { FORMAT_KEYS } from "../looks/actions";
import { COLUMNS_MAX, ROWS_MAX } from "../protocol";
import { formatBox, formatPlace, isWholeColumns, isWholeRows, keyOf } from "../sheet/address";
import { parsePlace, size, WHOLE_SHEET, type Box, type Place } from "../sheet/address";
import { cycleAnchors } from "../sheet/references";
import { cursorAt, extend, farCorner } from "./cursor";
import { DATA_KEYS } from "./dataActions";
import type { Desk } from "./desk";

type Key = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey">;
type Action = (desk: Desk, pageRows: number) => unknown;
type Keymap = Readonly<Partial<Record<string, Action>>>;

const ARROWS = { up: [-1, 0], down: [1, 0], left: [0, -1], right: [0, 1] } as const;
type Direction = keyof typeof ARROWS;

/**
 * On a Mac, Option changes what a key types. These go by the sign, since layouts move the keys.
 * Elsewhere Ctrl+Alt is AltGr, and whoever gets µ from it means to type one.
 */
const WITHOUT_OPTION: Readonly<Partial<Record<string, string>>> = { µ: "m", "≠": "=" };

/** Such as `ctrl+shift+down`. Command counts as Ctrl. */
export function chord({ key, code, ctrlKey, metaKey, shiftKey, altKey }: Key): string {
  const held = [(ctrlKey || metaKey) && "ctrl", altKey && "alt", shiftKey && "shift"];
  // With Shift, a digit's key types another sign on each keyboard.
  const digit = ctrlKey || metaKey ? /^Digit([1-5])$/.exec(code)?.[1] : undefined;
  const plain = altKey && navigator.platform.startsWith("Mac") ? WITHOUT_OPTION[key] : undefined;
  const name = key === " " ? "space" : key.toLowerCase().replace(/^arrow/, "");
  return [...held.filter(Boolean), digit ?? plain ?? name].join("+");
}

type Destination = (from: Place, desk: Desk, pageRows: number) => Place | Promise<Place>;

/** A key that moves the active cell, and with Shift extends the selection. */
function movement(keys: string, destination: Destination): Keymap {
  const move =
    (extending: boolean) =>
    (desk: Desk, pageRows: number): Promise<void> | void => {
      const { cursor, editor, moves } = desk;
      const draft = editor.draft;
      const isAtHome =
        draft?.place.sheet === cursor.area.sheet && draft.pointingAfter === undefined;
      const start = isAtHome ? cursorAt(draft.place) : cursor;
      const found = destination(extending ? farCorner(start) : start.active, desk, pageRows);
      const go = (to: Place) => desk.selectNow(extending ? extend(start, to) : cursorAt(to), to);
      if (!(found instanceof Promise)) return go(found);
      const arrive = (to: Place) => {
        // While the server was asked, the person may have clicked elsewhere, or rows may have moved.
        if (desk.moves !== moves || !editor.draft !== !draft) return;
        return desk.cursor === cursor ? go(to) : move(extending)(desk, pageRows);
      };
      return desk.turns.wait(found.then(arrive));
    };
  return { [keys]: move(false), [keys.replace(/\w+$/, "shift+$&")]: move(true) };
}

function arrowKeys(direction: Direction): Keymap {
  const [down, across] = ARROWS[direction];
  const toEdge: Destination = async (from, { api }) =>
    parsePlace((await api.edge(formatPlace(from), direction)).cell);
  return {
    ...movement(direction, (from, { looks }) => looks.geometry.step(from, down, across)),
    ...movement(`ctrl+${direction}`, toEdge),
  };
}

const widen = (box: Partial<Box>) => (desk: Desk) =>
  desk.select({ ...desk.cursor, area: { ...desk.cursor.area, ...box } });

const lines = (verb: "insert" | "delete") => (desk: Desk) => {
  const { area } = desk.cursor;
  if (isWholeRows(area) !== isWholeColumns(area)) {
    return desk.changeLines(verb, isWholeRows(area) ? "rows" : "columns");
  }
  desk.tell("First select rows with Shift+Space, or columns with Ctrl+Space.");
};

const turnSheet = (by: number) => (desk: Desk) => {
  const sheets = desk.shownSheets;
  desk.showSheet((sheets[sheets.indexOf(desk.sheet) + by] ?? desk.sheet).name);
};

const clear: Action = (desk) =>
  desk.joined.replica.isReadOnly || desk.ranges.clear(desk.cursor.area);

const enterInAll: Action = (desk) => {
  const [{ area, active }, { draft }] = [desk.cursor, desk.editor];
  // Picking cells for a formula takes the selection elsewhere.
  const isInPlace = draft && !draft.adrift && keyOf(draft.place) === keyOf(active);
  if (!isInPlace || size(area) === 1) return desk.advance(0, 0);
  desk.ranges.enter(area, draft);
  desk.editor.cancel();
};

const autoSum: Action = (desk) => {
  const { cursor, ranges, editor, turns, moves } = desk;
  const open = (run: Box | undefined) =>
    editor.replace(cursor.active, run ? `=SUM(${formatBox(run)})` : "=SUM(");
  const found = ranges.summable(cursor.active);
  if (!(found instanceof Promise)) return open(found);
  const arrive = (run: Box | undefined) => {
    if (desk.moves !== moves || editor.draft) return;
    return desk.cursor === cursor ? open(run) : autoSum(desk, 0);
  };
  return turns.wait(found.then(arrive));
};

const ARROW_KEYS: Keymap = {
  ...arrowKeys("up"),
  ...arrowKeys("down"),
  ...arrowKeys("left"),
  ...arrowKeys("right"),
};

const SHEET_KEYS: Keymap = {
  "alt+up": turnSheet(-1),
  "alt+down": turnSheet(1),
  "ctrl+pageup": turnSheet(-1),
  "ctrl+pagedown": turnSheet(1),
};

export const UNDO_KEYS: Keymap = {
  "ctrl+z": (desk) => desk.past.step("undo"),
  "ctrl+y": (desk) => desk.past.step("redo"),
  "ctrl+shift+z": (desk) => desk.past.step("redo"),
};

const ALWAYS: Keymap = {
  enter: (desk) => desk.advance(1, 0),
  "shift+enter": (desk) => desk.advance(-1, 0),
  "ctrl+enter": enterInAll,
  "ctrl+alt+enter": (desk) => desk.reasons.ask(true),
  tab: (desk) => desk.advance(0, 1),
  "shift+tab": (desk) => desk.advance(0, -1),
  escape: (desk) => desk.escape(),
};

const EDITING: Keymap = { ...ALWAYS, f2: (desk) => desk.editor.setMode("enter") };
const ENTERING: Keymap = {
  ...ALWAYS,
  ...ARROW_KEYS,
  ...SHEET_KEYS,
  f2: (desk) => desk.editor.setMode("edit"),
};

const READY: Keymap = {
  ...ALWAYS,
  ...ARROW_KEYS,
  ...FORMAT_KEYS,
  ...movement("home", (from) => ({ ...from, column: 1 })),
  ...movement("ctrl+home", (from) => ({ ...from, row: 1, column: 1 })),
  ...movement("ctrl+end", ({ sheet }, desk) => {
    const { bottom, right } = desk.joined.view.filled(sheet);
    return { sheet, row: bottom, column: right };
  }),
  ...movement("pageup", (from, { looks }, pageRows) => looks.geometry.step(from, -pageRows, 0)),
  ...movement("pagedown", (from, { looks }, pageRows) => looks.geometry.step(from, pageRows, 0)),
  f2: (desk) => desk.editor.open(desk.cursor.active),
  "alt+=": autoSum,
  delete: clear,
  backspace: clear,
  "ctrl+a": widen(WHOLE_SHEET),
  "shift+space": widen({ left: 1, right: COLUMNS_MAX }),
  "ctrl+space": widen({ top: 1, bottom: ROWS_MAX }),
  ...DATA_KEYS,
  "ctrl++": lines("insert"),
  "ctrl+shift++": lines("insert"),
  "ctrl+shift+=": lines("insert"),
  "ctrl+-": lines("delete"),
  "ctrl+shift+l": (desk) => desk.toggleLock(),
  "shift+f2": (desk) => desk.showTab("history"),
  ...SHEET_KEYS,
  ...UNDO_KEYS,
};

const erase =
  (back: number, on: number): Action =>
  ({ editor }) =>
    editor.splice(Math.max(editor.caret - back, 0), editor.caret + on, "");

const caretBy =
  (by: number): Action =>
  ({ editor }) => {
    const at = Math.min(Math.max(editor.caret + by, 0), editor.draft?.text.length ?? 0);
    editor.splice(at, at, "");
  };

/** What the text field does with a key, for one that was held and so never reached it. */
const IN_FIELD: Keymap = {
  backspace: erase(1, 0),
  delete: erase(0, 1),
  left: caretBy(-1),
  right: caretBy(1),
  home: caretBy(-Infinity),
  end: caretBy(Infinity),
  "shift+space": ({ editor, cursor }) => editor.insert(cursor.active, " "),
  "alt+enter": ({ editor, cursor }) => editor.insert(cursor.active, "\n"),
  f4: ({ editor }) => {
    const text = editor.draft?.text ?? "";
    const next = isFormula(text) && cycleAnchors(text, editor.caret);
    if (next) editor.splice(next.start, next.end, next.text);
  },
};

/** Each may open a field or a question, and the keys after it were not meant for a cell. */
const ASKING = ["ctrl+f", "ctrl+h", "alt+f1", "ctrl+alt+m", "ctrl+alt+enter", "ctrl+-"];

const keymapOf = ({ editor: { mode } }: Desk) =>
  mode ? { edit: EDITING, enter: ENTERING }[mode] : READY;

function pressHeld(desk: Desk, keys: string, pageRows: number): unknown {
  if (desk.editor.completer.press(keys)) return;
  const action = keymapOf(desk)[keys] ?? (desk.editor.draft && IN_FIELD[keys]);
  const done = action?.(desk, pageRows);
  if (ASKING.includes(keys)) desk.turns.giveUp();
  return done;
}

/** Returns whether the key meant something to the sheet, or may when its turn comes. */
export function press(desk: Desk, key: Key, pageRows = 1): boolean {
  const keys = chord(key);
  if (desk.turns.isWaiting && (keys in READY || keys in IN_FIELD)) {
    desk.turns.take(() => pressHeld(desk, keys, pageRows));
    return true;
  }
  const action = keymapOf(desk)[keys];
  if (action) desk.attempt(() => action(desk, pageRows));
  return action !== undefined;
}
