import { useState } from "react";

import { chooseFiles, download } from "../browser";
import type { Desk } from "../desk/desk";
import { Icon } from "../Icon";
import type { Document } from "../protocol";
import { Confirm } from "../room/Confirm";
import { Dialog } from "../room/Dialog";
import { counted, named } from "../words";
import { Caveats, KINDS } from "./Caveats";
import { DocumentRow } from "./DocumentRow";
import { PrivateDocuments } from "./Private";

export const sourcesOf = (desk: Desk) =>
  desk.joined.replica.room.documents.filter(({ removed }) => !removed);

export const downloadDocument = (desk: Desk, { id, name }: Document) =>
  desk.attempt(async () => download(name, await desk.api.file(`documents/${id}/file`)));

export function Documents({ desk }: { desk: Desk }) {
  const sources = sourcesOf(desk);
  return (
    <section className="pane documents" aria-label="Documents">
      <header>
        <h2>{counted(sources.length, "document")}</h2>
        <button
          disabled={desk.joined.replica.isReadOnly}
          onClick={() => chooseFiles((files) => desk.uploads.add(files))}
        >
          <Icon name="upload" /> Add documents
        </button>
      </header>
      {sources.length === 0 && (
        <p className="empty">
          Add the documents that the numbers should agree with, or drop them on the room: PDF, Word,
          text, Markdown, HTML, CSV or xlsx. The agent quotes them in its answers.
        </p>
      )}
      <ul className="rows">
        {sources.map((document) => (
          <Listed key={document.id} desk={desk} document={document} />
        ))}
      </ul>
      <PrivateDocuments desk={desk} />
    </section>
  );
}

interface Props {
  desk: Desk;
  document: Document;
}

function Listed({ desk, document }: Props) {
  const { kind, pages, added_by } = document;
  const [dialog, setDialog] = useState<"details" | "remove">();
  const facts = [KINDS[kind], pages && counted(pages, "page"), `added by ${named(added_by)}`];
  const items = [
    [
      { label: "Set kind, or mark superseded…", run: () => setDialog("details") },
      { label: "Download", reads: true, run: () => downloadDocument(desk, document) },
    ],
    [{ label: "Remove…", run: () => setDialog("remove") }],
  ];
  const dialogProps = { desk, document, onClose: () => setDialog(undefined) };
  return (
    <DocumentRow
      desk={desk}
      document={document}
      facts={facts.filter(Boolean).join(" · ")}
      items={items}
    >
      <Caveats desk={desk} document={document} />
      {dialog === "details" && <Details {...dialogProps} />}
      {dialog === "remove" && <Removal {...dialogProps} />}
    </DocumentRow>
  );
}

function Details({ desk, document, onClose }: Props & { onClose: () => void }) {
  const { writer, replica } = desk.joined;
  // Only what was changed here is sent, so a colleague's change meanwhile is not undone.
  const [opened] = useState(document);
  const [kind, setKind] = useState(document.kind);
  const [by, setBy] = useState(document.superseded_by);
  const others = replica.room.documents.filter(
    ({ id, removed }) => id !== document.id && (!removed || id === by),
  );
  const save = () => {
    const { id } = document;
    if (kind !== opened.kind) writer.request({ type: "set_document_kind", document: id, kind });
    if (by !== opened.superseded_by) writer.request({ type: "supersede", document: id, by });
    onClose();
  };
  return (
    <Dialog title={document.name} onClose={onClose}>
      <label className="choice">
        Kind
        <select value={kind} onChange={({ target }) => setKind(target.value as Document["kind"])}>
          {Object.entries(KINDS).map(([value, words]) => (
            <option key={value} value={value}>
              {words}
            </option>
          ))}
        </select>
      </label>
      <label className="choice">
        Superseded by
        <select value={by ?? ""} onChange={({ target }) => setBy(target.value || null)}>
          <option value="">Nothing: it is current</option>
          {others.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      </label>
      <p>Cells that are tied to a superseded document go stale.</p>
      <div className="actions">
        <button className="primary" onClick={save}>
          Save
        </button>
      </div>
    </Dialog>
  );
}

function Removal({ desk, document, onClose }: Props & { onClose: () => void }) {
  const decide = (isConfirmed: boolean) => {
    if (isConfirmed) desk.joined.writer.request({ type: "remove_document", document: document.id });
    onClose();
  };
  return (
    <Confirm title={`Remove ${document.name}?`} action="Remove" onDecide={decide}>
      The agent stops using it, and cells that are tied to it go stale. Citations already made still
      open it.
    </Confirm>
  );
}
