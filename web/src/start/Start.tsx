import { useState } from "react";

import { createRoom, RoomApi, visitor } from "../api";
import { Icon } from "../Icon";
import { lastName, roomPath, savePass } from "../passes";
import { TITLE_MAX_CHARS, type CreatedRoom } from "../protocol";
import { FileProgress } from "../room/FileProgress";
import { useFileDrop, WORKBOOK_TYPES } from "../useFileDrop";
import { ByInvitation } from "./ByInvitation";
import { Lobby } from "./Lobby";
import { NameField } from "./NameField";
import { operatorKey } from "./operatorKey";
import { ListedRooms, MyRooms } from "./Rooms";
import { useAnswer } from "./useAnswer";
import { useAttempt } from "./useAttempt";
import { useFirstImport } from "./useFirstImport";

export function Start() {
  const [key, setKey] = useState(operatorKey);
  const me = useAnswer(visitor, key);
  return (
    <Lobby>
      {me?.may_create === false ? (
        <ByInvitation hadKey={key !== ""} onKey={setKey} />
      ) : (
        <NewRoom operatorKey={key} signedInAs={me?.name} />
      )}
      <MyRooms />
      <ListedRooms />
    </Lobby>
  );
}

function NewRoom({ operatorKey, signedInAs }: { operatorKey: string; signedInAs?: string | null }) {
  const [name, setName] = useState(lastName);
  const [title, setTitle] = useState("");
  const [file, setFile] = useState<File>();
  const { busy, error, onSubmit } = useAttempt();
  const importing = useFirstImport();
  // A file that is refused leaves an empty room, which the next try uses.
  const [made] = useState(() => new Map<string, CreatedRoom>());
  const suggested = file?.name.replace(/\.\w+$/, "").slice(0, TITLE_MAX_CHARS) || "Untitled room";

  async function open() {
    const chosen = title.trim() || suggested;
    const key = JSON.stringify([chosen, name]);
    const created = made.get(key) ?? (await createRoom(chosen, signedInAs ?? name, operatorKey));
    made.set(key, created);
    if (file) await importing.start(new RoomApi(created.room, created.token), created.token, file);
    savePass(created.room, created);
    location.assign(roomPath(created.room));
  }

  return (
    <form className="sheet-of-paper" onSubmit={onSubmit(open)}>
      <h1>One spreadsheet for your team and its agents</h1>
      <p>Nobody is overwritten, and every number shows who put it there.</p>
      <NameField name={name} signedInAs={signedInAs} onChange={setName} />
      <label className="field">
        Room title
        <input
          maxLength={TITLE_MAX_CHARS}
          placeholder={suggested}
          value={title}
          onChange={(event) => setTitle(event.target.value)}
        />
      </label>
      <DropZone file={file} onFile={setFile} />
      {importing.underWay && <FileProgress {...importing.underWay} />}
      {error && <p role="alert">{error}</p>}
      <button className="primary large" disabled={busy}>
        {busy ? "Opening…" : file ? "Open in a new room" : "New room"}
      </button>
    </form>
  );
}

function DropZone({ file, onFile }: { file: File | undefined; onFile: (file: File) => void }) {
  const isOver = useFileDrop(onFile);
  return (
    <label className="drop-zone" data-active={isOver || file !== undefined}>
      <Icon name="upload" />
      <strong>{file?.name ?? "Drop a workbook here, or choose one"}</strong>
      <span>{file ? "Choose another" : ".xlsx or .csv. Leave this out to start blank."}</span>
      <input
        type="file"
        className="unseen"
        accept={WORKBOOK_TYPES}
        onChange={({ target }) => target.files?.[0] && onFile(target.files[0])}
      />
    </label>
  );
}
