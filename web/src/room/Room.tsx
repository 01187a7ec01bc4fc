import { useEffect, useState, type KeyboardEvent } from "react";

import type { RoomApi } from "../api";
import { ChartDock } from "../charts/Dock";
import { CopyDialog } from "../copies/CopyDialog";
import { Desk } from "../desk/desk";
import { chord } from "../desk/keys";
import { Dropped } from "../documents/Dropped";
import { Viewer } from "../documents/Viewer";
import { focusSheet, isComposing } from "../grid/CellInput";
import { Grid } from "../grid/Grid";
import { FormatBar } from "../looks/FormatBar";
import { NAME_BOX_ID } from "../names/NameBox";
import { Panel } from "../panel/Panel";
import { PastDialogs } from "../past/Dialogs";
import { PastSheet } from "../past/PastSheet";
import { useUndoKeys } from "../past/useUndoKeys";
import type { Joined, Session } from "../sync/session";
import { Banners } from "./Banners";
import { DataTools } from "./DataTools";
import { DeleteLines } from "./DeleteLines";
import { FormulaBar } from "./FormulaBar";
import { Refusals } from "./Refusals";
import { SheetTabs } from "./SheetTabs";
import { TopBar } from "./TopBar";
import { useImport } from "./useImport";

interface Props {
  session: Session;
  joined: Joined;
  api: RoomApi;
  token: string;
}

export function Room({ session, joined, api, token }: Props) {
  const [desk] = useState(() => new Desk(session, joined, api));
  const importing = useImport(desk);
  useUndoKeys(desk);
  useEffect(() => desk.tieOut.keepUp());
  useEffect(() => desk.visits.keepUp());
  useEffect(() => desk.binder.keepUp(desk.tab === "notebook" || !!desk.reading));
  return (
    <div className="room" onKeyDown={jump}>
      <TopBar desk={desk} token={token} onImport={importing.start} />
      {desk.past.viewing && <PastSheet desk={desk} moment={desk.past.viewing} />}
      <main className="workbook" hidden={!!desk.past.viewing}>
        <Banners desk={desk} importing={importing} />
        {joined.replica.isReadOnly ? <div /> : <FormatBar desk={desk} />}
        <div>
          <FormulaBar desk={desk} />
          <DataTools desk={desk} />
        </div>
        <div className="stage">
          <Grid key={desk.sheet.id} desk={desk} />
          <Refusals desk={desk} />
          <DeleteLines desk={desk} />
        </div>
        <ChartDock desk={desk} />
        <SheetTabs desk={desk} />
      </main>
      {desk.reading && <Viewer key={desk.reading.document} desk={desk} reading={desk.reading} />}
      {desk.tab && <Panel desk={desk} />}
      <PastDialogs desk={desk} />
      {importing.copy && <CopyDialog desk={desk} importing={importing} copy={importing.copy} />}
      <Dropped desk={desk} onImport={importing.start} />
    </div>
  );
}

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

function jump(event: KeyboardEvent) {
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
