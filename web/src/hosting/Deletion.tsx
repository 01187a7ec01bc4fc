import { useState } from "react";

import type { RoomApi } from "../api";
import { useAttempt } from "../start/useAttempt";

const plain = (text: string) => text.trim().replace(/\s+/g, " ");

/** The room's socket tells this page, like every other, once the room is gone. */
export function Deletion({ api, title }: { api: RoomApi; title: string }) {
  const [typed, setTyped] = useState<string>();
  const { busy, error, onSubmit } = useAttempt();
  const isAsked = typed !== undefined;
  return (
    <section className="setting deletion">
      <header>
        <p>Deleting removes the sheets, history, chat and documents, for everyone.</p>
        <button aria-expanded={isAsked} onClick={() => setTyped(isAsked ? undefined : "")}>
          Delete the room
        </button>
      </header>
      {isAsked && (
        <form className="caution" onSubmit={onSubmit(() => api.delete())}>
          <label>
            <span>
              This cannot be undone. To confirm, type <strong>{title}</strong>
            </span>
            <input
              autoFocus
              autoComplete="off"
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
            />
          </label>
          <button className="danger" disabled={busy || plain(typed) !== plain(title)}>
            Delete it for good
          </button>
        </form>
      )}
      {error && <p role="alert">{error}</p>}
    </section>
  );
}
