import { useState } from "react";

import { messageOf } from "../api";
import type { Desk } from "../desk/desk";
import type { CopyReport } from "../protocol";

export type Importing = ReturnType<typeof useImport>;

/** An upload that is a copy of the room's sheets, waiting for the person to say what to do. */
export type Copy = Readonly<{ file: File; report: CopyReport }>;

/** Adding a file's sheets to the room, or updating the room from it, and what came of it. */
export function useImport(desk: Desk) {
  const [error, setError] = useState<string>();
  const [copy, setCopy] = useState<Copy>();

  function attempt(chosen: File, work: (chosen: File) => Promise<void>) {
    setError(undefined);
    setCopy(undefined);
    work(chosen).catch((failure) => setError(messageOf(failure)));
  }

  async function add(chosen: File) {
    const imported = await desk.transfers.follow(
      `Importing ${chosen.name}`,
      chosen.name,
      (onSent) => desk.api.upload(chosen, onSent),
    );
    // The server posts them there, for everyone.
    if (imported.warnings.length > 0) desk.showTab("chat");
    if (imported.sheets[0] && !desk.editor.draft) desk.awaitSheet(imported.sheets[0]);
  }

  async function compareOrAdd(chosen: File) {
    const isEmpty = desk.joined.replica.room.sheets.every(({ rows }) => rows === 0);
    if (isEmpty) return add(chosen);
    const title = `Checking whether ${chosen.name} is a copy of this room`;
    const report = await desk.transfers.follow(title, chosen.name, (onSent) =>
      desk.api.compareCopy(chosen, onSent),
    );
    if (report.base) setCopy({ file: chosen, report });
    else await add(chosen);
  }

  return {
    error,
    copy,
    start: (chosen: File) => attempt(chosen, compareOrAdd),
    add: (chosen: File) => attempt(chosen, add),
    setCopy,
    dismissError: () => setError(undefined),
  };
}
