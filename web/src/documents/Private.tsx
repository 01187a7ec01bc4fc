import { useEffect, useState } from "react";

import { messageOf } from "../api";
import { chooseFiles } from "../browser";
import type { Desk } from "../desk/desk";
import { Icon } from "../Icon";
import type { ChangePrivateDocument, Document } from "../protocol";
import { Confirm } from "../room/Confirm";
import { useAttempt } from "../start/useAttempt";
import { DocumentRow } from "./DocumentRow";

type Change = ChangePrivateDocument["type"];

const QUESTIONS = {
  share_private_document: {
    verb: "Share",
    warning: "Everyone in the room can then read it, and the agent quote it. This is for good.",
  },
  remove_private_document: { verb: "Remove", warning: "You will not be able to open it again." },
};

/** No event tells of these, so the list is fetched when it is shown, and after each change. */
export function PrivateDocuments({ desk }: { desk: Desk }) {
  const { api } = desk;
  const { isReadOnly } = desk.joined.replica;
  const [documents, setDocuments] = useState<readonly Document[]>([]);
  const { busy, error, attempt } = useAttempt();
  useEffect(() => {
    if (busy) return;
    api.privateDocuments().then(
      (found) => setDocuments(found.documents),
      (failure) => desk.tell(messageOf(failure)),
    );
  }, [api, desk, busy]);
  const add = (files: readonly File[]) =>
    attempt(async () => {
      for (const file of files) await api.addDocument(file, () => undefined, true);
    });
  const change = (document: string, type: Change) => {
    const command = { type, document };
    if (desk.reading?.document === document) desk.read(undefined);
    attempt(() => api.send(command));
  };
  if (isReadOnly && documents.length === 0) return null;
  return (
    <>
      <header>
        <h2>Only for you</h2>
        <button disabled={busy || isReadOnly} onClick={() => chooseFiles(add)}>
          <Icon name={busy ? "spinner" : "upload"} /> Add privately
        </button>
      </header>
      {error && <p role="alert">{error}</p>}
      {documents.length === 0 && (
        <p className="empty">Nobody else sees these, and no agent does, until you share them.</p>
      )}
      <ul className="rows" aria-label="Private documents">
        {documents.map((document) => (
          <Row
            key={document.id}
            desk={desk}
            document={document}
            onChange={(type) => change(document.id, type)}
          />
        ))}
      </ul>
    </>
  );
}

interface Props {
  desk: Desk;
  document: Document;
  onChange: (type: Change) => void;
}

function Row({ desk, document, onChange }: Props) {
  const [asked, setAsked] = useState<Change>();
  const items = [
    [{ label: "Share with the room…", run: () => setAsked("share_private_document") }],
    [{ label: "Remove…", run: () => setAsked("remove_private_document") }],
  ];
  return (
    <DocumentRow desk={desk} document={document} facts="Private" items={items}>
      {asked && (
        <Confirm
          title={`${QUESTIONS[asked].verb} ${document.name}?`}
          action={QUESTIONS[asked].verb}
          onDecide={(isConfirmed) => {
            setAsked(undefined);
            if (isConfirmed) onChange(asked);
          }}
        >
          {QUESTIONS[asked].warning}
        </Confirm>
      )}
    </DocumentRow>
  );
}
