import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";

import { messageOf } from "../api";
import type { Desk, Reading } from "../desk/desk";
import { Icon } from "../Icon";
import type { DocumentText, TextBlock } from "../protocol";
import { Blocks, stretchAt, stretchesOf } from "./Blocks";
import { Caveats, KINDS } from "./Caveats";
import { downloadDocument } from "./Documents";
import { Finder } from "./Finder";
import { Linker } from "./Linker";
import { cited, type Passage } from "./passages";
import { cellAt, selectedIn } from "./picking";
import { useDocument } from "./useDocument";

interface Props {
  desk: Desk;
  reading: Reading;
}

/** A document as it was read, beside the sheet. */
export function Viewer({ desk, reading }: Props) {
  const shared = useDocument(desk, reading.document);
  const [text, setText] = useState<DocumentText>();
  const [error, setError] = useState<string>();
  useEffect(() => {
    if (text) return;
    desk.api.document(reading.document).then(setText, (failure) => setError(messageOf(failure)));
  }, [desk, reading, text]);

  const opener = useRef<Element>(null);
  useLayoutEffect(() => void (opener.current = window.document.activeElement), [reading]);
  const close = () => {
    if (opener.current instanceof HTMLElement) opener.current.focus();
    desk.read(undefined);
  };

  // The room's list leaves out a private document, so there is only its own text to go by.
  const document = shared ?? text;
  const canLink = !!shared && !shared.removed && !desk.joined.replica.isReadOnly;
  if (!document && !error) return null;
  return (
    <section
      className="viewer"
      aria-label="Document"
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      <header>
        <h2 title={document?.name}>{document?.name ?? "Document"}</h2>
        <small>{shared ? KINDS[shared.kind] : "Only for you"}</small>
        {document && (
          <button
            className="quiet"
            aria-label="Download the original"
            title="Download the original"
            onClick={() => downloadDocument(desk, document)}
          >
            <Icon name="download" />
          </button>
        )}
        <button className="quiet" aria-label="Close the document" onClick={close}>
          <Icon name="close" />
        </button>
      </header>
      {document && <Caveats desk={desk} document={document} />}
      {text ? (
        <Text desk={desk} reading={reading} text={text} canLink={canLink} />
      ) : (
        <p className="empty" role={error ? "alert" : "status"}>
          {error ?? "Opening…"}
        </p>
      )}
    </section>
  );
}

function Text({ desk, reading, text, canLink }: Props & { text: DocumentText; canLink: boolean }) {
  const { blocks } = text;
  const stretches = useMemo(() => stretchesOf(blocks), [blocks]);
  const { marked, picked, target, goTo, mark, setPicked } = usePassages(reading, blocks);
  const paper = useRef<HTMLDivElement>(null);
  const markedAt = useMemo(() => marked && stretchAt(stretches, marked), [stretches, marked]);
  const targetAt = useMemo(() => (target ? stretchAt(stretches, target) : 0), [stretches, target]);

  useEffect(() => paper.current?.focus({ preventScroll: true }), [reading]);
  useLayoutEffect(() => {
    if (!target) return;
    const found = paper.current?.querySelector(
      target.text ? "mark" : `[data-block="${target.block}"]`,
    );
    found?.scrollIntoView({ block: target.text ? "center" : "start", inline: "nearest" });
  }, [target]);

  return (
    <>
      <Finder text={text} onFound={goTo} />
      <div
        ref={paper}
        className="paper"
        role="document"
        tabIndex={0}
        onClick={(event) => {
          const cell = cellAt(blocks, event.target as Node);
          if (cell) mark(cell);
          else if (!selectedIn(blocks)) setPicked(marked);
        }}
      >
        {stretches.map((stretch, i) => (
          <Blocks
            key={i}
            blocks={blocks}
            stretch={stretch}
            isNeeded={Math.abs(i - targetAt) <= 1}
            marked={i === markedAt ? marked : undefined}
          />
        ))}
      </div>
      {canLink && <Linker desk={desk} text={text} passage={picked} />}
    </>
  );
}

/** What is highlighted, what would be linked, and what was last to be scrolled to. */
function usePassages(reading: Reading, blocks: readonly TextBlock[]) {
  const [marked, setMarked] = useState<Passage>();
  const [picked, setPicked] = useState<Passage>();
  const [target, setTarget] = useState<Passage>();
  const [shown, setShown] = useState<Reading>();
  const mark = (passage: Passage | undefined) => {
    setMarked(passage);
    setPicked(passage);
  };
  const goTo = (passage: Passage | undefined) => {
    mark(passage?.text ? passage : undefined);
    if (passage) setTarget({ ...passage });
  };
  if (shown !== reading) {
    setShown(reading);
    goTo(reading.citation && cited(blocks, reading.citation));
  }
  useEffect(() => {
    // The pick outlives the selection, which goes when the person clicks a cell of the sheet.
    const pick = () => setPicked((before) => selectedIn(blocks) ?? before);
    document.addEventListener("selectionchange", pick);
    return () => document.removeEventListener("selectionchange", pick);
  }, [blocks]);
  return { marked, picked, target, goTo, mark, setPicked };
}
