/** The keys and menu items that fill, find, sort, filter, chart and comment. */

import { extendBeside, fillSelection } from "../fill/fill";
import type { MenuGroups, MenuItem } from "../room/Menu";
import { askSort } from "../sort/SortDialog";
import type { Desk } from "./desk";

export const DATA_KEYS = {
  "ctrl+d": (desk: Desk) => desk.turns.wait(fillSelection(desk, "down")),
  "ctrl+r": (desk: Desk) => desk.turns.wait(fillSelection(desk, "right")),
  "alt+f1": (desk: Desk) => desk.charts.begin(),
  "ctrl+alt+m": (desk: Desk) => desk.comments.begin(),
  "ctrl+f": (desk: Desk) => desk.finder.open(false),
  "ctrl+h": (desk: Desk) => desk.finder.open(true),
};

function item(desk: Desk, label: string, work: (desk: Desk) => unknown, keys?: string): MenuItem {
  return { label, keys, run: () => desk.attempt(() => work(desk)) };
}

const reading = (item: MenuItem): MenuItem => ({ ...item, reads: true });

export function tableItems(desk: Desk): MenuItem[] {
  const { filter, cursor, sheet } = desk;
  return [
    item(desk, "Sort…", askSort),
    reading(item(desk, "Filter by this column…", () => filter.choose(cursor.active, cursor.area))),
    ...(filter.on(sheet.name)
      ? [
          item(desk, "Reapply the filter", () => filter.reapply(sheet.name)),
          item(desk, "Clear the filter", () => filter.clear(sheet.name)),
        ].map(reading)
      : []),
  ];
}

export const annotatingItems = (desk: Desk): MenuItem[] => [
  item(desk, "Add a comment", DATA_KEYS["ctrl+alt+m"], "Ctrl+Alt+M"),
  item(desk, "Add a chart…", DATA_KEYS["alt+f1"], "Alt+F1"),
];

export function dataMenu(desk: Desk): MenuGroups {
  return [
    tableItems(desk),
    annotatingItems(desk),
    [
      item(desk, "Find", DATA_KEYS["ctrl+f"], "Ctrl+F"),
      item(desk, "Replace", DATA_KEYS["ctrl+h"], "Ctrl+H"),
    ],
    [
      item(desk, "Fill down", DATA_KEYS["ctrl+d"], "Ctrl+D"),
      item(desk, "Fill right", DATA_KEYS["ctrl+r"], "Ctrl+R"),
      item(desk, "Continue down beside the data", extendBeside),
    ],
  ];
}
