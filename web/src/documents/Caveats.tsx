import type { Desk } from "../desk/desk";
import type { Document } from "../protocol";
import { Time } from "../room/Person";
import { pageRanges } from "./pages";
import { useDocument } from "./useDocument";

export const KINDS: Record<Document["kind"], string> = {
  document: "Document",
  filing: "Filing",
  news: "News",
  web_page: "Web page",
  passage: "Retrieved passage",
};

/** What a reader must know before relying on a document. */
export function Caveats({ desk, document }: { desk: Desk; document: Document }) {
  const successor = useDocument(desk, document.superseded_by);
  const unread = document.unread_pages;
  if (!successor && !document.removed && !document.url && unread.length === 0) return null;
  return (
    <div className="caveats">
      {document.removed && <p>Removed from the room’s sources.</p>}
      {document.url && document.fetched_at && (
        <p>
          Fetched from{" "}
          <a
            className="address"
            href={document.url}
            title={document.url}
            target="_blank"
            rel="noreferrer"
          >
            {new URL(document.url).host}
          </a>
          , <Time at={document.fetched_at} />.
          {["web_page", "passage"].includes(document.kind) &&
            " Tie-out ignores it until you change its kind."}
        </p>
      )}
      {successor && (
        <p>
          Superseded by{" "}
          <button className="address" onClick={() => desk.read({ document: successor.id })}>
            {successor.name}
          </button>
        </p>
      )}
      {unread.length > 0 && (
        <p>
          No text could be read on {unread.length === 1 ? "page" : "pages"} {pageRanges(unread)}.
        </p>
      )}
    </div>
  );
}
