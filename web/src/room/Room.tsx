import { useEffect, useState } from "react";

import type { RoomApi } from "../api";
import { ChartDock } from "../charts/Dock";
import { CopyDialog } from "../copies/CopyDialog";
import { Desk } from "../desk/desk";
import { useHeldInput } from "../desk/held";
import { Dropped } from "../documents/Dropped";
import { Viewer } from "../documents/Viewer";
import { Grid } from "../grid/Grid";
import { FormatBar } from "../looks/FormatBar";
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
import { jump } from "./regions";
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
  useHeldInput(desk);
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
