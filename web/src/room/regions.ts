/** The keys that move the focus between the parts of the page. */

import type { KeyboardEvent } from "react";

import { chord } from "../desk/keys";
import { focusSheet, isComposing } from "../grid/CellInput";
import { NAME_BOX_ID } from "../names/NameBox";

/** Tab moves between cells, so F6 moves between the parts of the page: each, and its first stop. */
const REGIONS: [region: string, stop?: string][] = [
  [".workbook .grid, .workbook .formula-bar", "#cell-input"],
  [".past-cell"],
  [".refusal", ".refusal .actions button"],
  [".viewer", ".viewer input"],
  [".panel-tabs", ".panel-tabs [aria-selected=true]"],
  [".queue"],
  [".pages", ".pages [role=textbox]"],
  [".run .stop"],
  [".proposals, .proposed", ":is(.proposals, .proposed) .actions :nth-last-child(1 of :enabled)"],
  [".composer", ".composer textarea"],
  [".top-bar", ".top-bar button"],
  [".format-bar", ".format-bar > button"],
  [".chart-dock", ".workbook:not([hidden]) .chart-dock button"],
  [".sheet-bar", ".workbook .tabs [aria-selected=true]"],
];
const PANEL = REGIONS.findIndex(([region]) => region === ".panel-tabs");

/** Escape leads back to the sheet from the parts around it, unless one has a use for the key. */
function leave(event: KeyboardEvent) {
  const from = event.target as HTMLElement;
  if (event.defaultPrevented || isComposing(event) || from.closest("dialog")) return;
  if (from.closest(".panel, .top-bar, .chart-dock, .sheet-bar")) focusSheet();
}

export function jump(event: KeyboardEvent) {
  const keys = chord(event);
  if (keys === "escape") return leave(event);
  if (!["ctrl+g", "f6", "shift+f6"].includes(keys)) return;
  event.preventDefault();
  if (keys === "ctrl+g") return document.getElementById(NAME_BOX_ID)?.focus();
  const from = document.activeElement;
  const by = keys === "f6" ? 1 : -1;
  const inside = REGIONS.findLastIndex(([region, stop = region]) =>
    from?.closest(`${region}, ${stop}`),
  );
  const at = inside < 0 && from?.closest(".panel") ? PANEL : Math.max(inside, 0);
  // A part that is absent, hidden or covered does not take the focus, and is passed over.
  for (let n = 1; n < REGIONS.length && document.activeElement === from; n += 1) {
    const [region, stop = region] = REGIONS.at((at + n * by) % REGIONS.length)!;
    document.querySelector<HTMLElement>(stop)?.focus();
  }
}
