import { useState } from "react";

import { READ_ONLY, type Desk } from "../desk/desk";
import { Dialog } from "../room/Dialog";
import { useFileDrop, WORKBOOK_TYPES } from "../useFileDrop";

const isWorkbook = ({ name }: File) =>
  WORKBOOK_TYPES.split(",").some((ending) => name.toLowerCase().endsWith(ending));

/** Takes files dropped on the room. A workbook could be meant either way, so the person is asked. */
export function Dropped({ desk, onImport }: { desk: Desk; onImport: (file: File) => void }) {
  const [undecided, setUndecided] = useState<readonly File[]>([]);
  const addSources = (files: File[]) => {
    if (files.length === 0) return;
    desk.uploads.add(files);
    desk.showTab("documents");
  };
  const isOver = useFileDrop((...files) => {
    if (desk.joined.replica.isReadOnly) return desk.tell(READ_ONLY);
    setUndecided([...undecided, ...files.filter(isWorkbook)]);
    addSources(files.filter((file) => !isWorkbook(file)));
  });
  const [file, ...rest] = undecided;
  if (isOver && !desk.joined.replica.isReadOnly)
    return <div className="drop-cover">Drop to add sources or sheets to the room</div>;
  if (!file) return null;
  const decide = (take?: (file: File) => void) => () => {
    setUndecided(rest);
    take?.(file);
  };
  return (
    <Dialog key={rest.length} title={`Add ${file.name}`} onClose={decide()}>
      <p>Sheets can be edited. A source stays as it is, to be cited and checked against.</p>
      <div className="actions">
        <button onClick={decide(onImport)}>As sheets</button>
        <button onClick={decide((source) => addSources([source]))}>As a source</button>
      </div>
    </Dialog>
  );
}
