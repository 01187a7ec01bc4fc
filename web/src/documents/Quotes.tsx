import { Fragment, useState } from "react";

import type { Desk } from "../desk/desk";
import { Icon } from "../Icon";
import type { AnswerCitation, Citation } from "../protocol";
import { useDocument } from "./useDocument";

const QUOTES_SHOWN = 5;
/** A figure from a table shares a line with its document's name. */
const FIGURE_MAX_CHARS = 16;

const open = (desk: Desk, citation: Citation) =>
  desk.read({ document: citation.document_id, citation });

interface Props {
  desk: Desk;
  citations: readonly (Citation | AnswerCitation)[];
  onRemove?: (index: number) => void;
}

/** Citations, each of which opens its document at the passage. */
export function Quotes({ desk, citations, onRemove }: Props) {
  const [showsAll, setShowsAll] = useState(false);
  if (citations.length === 0) return null;
  const shown = showsAll ? citations : citations.slice(0, QUOTES_SHOWN);
  return (
    <div className="quotes" role="group" aria-label="Sources">
      {shown.map((citation, i) => (
        <div key={i}>
          <Quote desk={desk} citation={citation} />
          {onRemove && (
            <button
              className="quiet small"
              aria-label="Remove this citation"
              title="Remove this citation"
              onClick={() => onRemove(i)}
            >
              <Icon name="close" />
            </button>
          )}
        </div>
      ))}
      {shown.length < citations.length && (
        <button className="address" onClick={() => setShowsAll(true)}>
          Show {citations.length - shown.length} more
        </button>
      )}
    </div>
  );
}

function Quote({ desk, citation }: { desk: Desk; citation: Citation | AnswerCitation }) {
  const document = useDocument(desk, citation.document_id);
  const ranked = "number" in citation ? citation : undefined;
  const words = <q dir="auto">{citation.quote}</q>;
  const isFigure = citation.quote.length <= FIGURE_MAX_CHARS;
  return (
    <button
      className="quote"
      title={ranked && `Grounding ${ranked.grounding.toFixed(2)}`}
      onClick={() => open(desk, citation)}
    >
      <span className="quote-source">
        {ranked && <span className="marker">{ranked.number}</span>}
        <bdi>{citation.document}</bdi>
        {isFigure && words}
        {ranked?.winner && <Pill tone="good">Best source</Pill>}
        {ranked?.grounded === false && <Pill tone="doubt">Not grounded</Pill>}
        {document?.superseded_by && <Pill tone="doubt">Superseded</Pill>}
        {document?.removed && <Pill tone="doubt">Removed</Pill>}
      </span>
      {!isFigure && words}
      {citation.place && <small title={citation.place}>{citation.place}</small>}
    </button>
  );
}

function Pill({ tone, children }: { tone: "good" | "doubt"; children: string }) {
  return (
    <span className="pill" data-tone={tone}>
      {children}
    </span>
  );
}

export function Grounded({ count, of }: { count: number | null; of: number }) {
  if (count === null) return <small>Grounding not measured</small>;
  return <Pill tone={count === of && of > 0 ? "good" : "doubt"}>{`${count}/${of} grounded`}</Pill>;
}

interface ProseProps {
  desk: Desk;
  text: string;
  citations: readonly AnswerCitation[];
}

/** Prose in which a marker such as [1] or [2, 3] opens the citation of each number. */
export function CitedText({ desk, text, citations }: ProseProps) {
  const numbered = new Map(citations.map((one) => [one.number, one]));
  const marker = (number: number) => {
    const citation = numbered.get(number)!;
    return (
      <button
        key={number}
        className="marker"
        aria-label={`Source ${number}`}
        title={[citation.document, citation.place].filter(Boolean).join(", ")}
        onClick={() => open(desk, citation)}
      >
        {number}
      </button>
    );
  };
  return (
    <p dir="auto">
      {text.split(/(\[\d+(?:, ?\d+)*\])/).map((part, i) => {
        const numbers = i % 2 ? [...new Set(part.slice(1, -1).split(",").map(Number))] : [];
        const isMarker = numbers.length > 0 && numbers.every((number) => numbered.has(number));
        return isMarker ? <Fragment key={i}>{numbers.map(marker)}</Fragment> : part;
      })}
    </p>
  );
}
