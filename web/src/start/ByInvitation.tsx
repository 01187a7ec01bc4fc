import { useState } from "react";

import { visitor } from "../api";
import { isKey, keepOperatorKey } from "./operatorKey";
import { useAttempt } from "./useAttempt";

/** The start page for someone who may not make a room here. */
export function ByInvitation({ hadKey, onKey }: { hadKey: boolean; onKey: (key: string) => void }) {
  const [typed, setTyped] = useState("");
  const { busy, error, onSubmit } = useAttempt();

  async function tryKey() {
    const key = typed.trim().replace(/^.*#key=/, "");
    if (!isKey(key) || !(await visitor(key)).may_create) {
      throw new Error("That is not this server's key.");
    }
    keepOperatorKey(key);
    onKey(key);
  }

  return (
    <form className="sheet-of-paper" onSubmit={onSubmit(tryKey)}>
      <h1>Rooms here are by invitation</h1>
      <p>To join one, ask someone in it to press Share and send you the link.</p>
      <p>
        {hadKey
          ? "The key that this browser had no longer works. A server prints a new one each time it starts, unless it was given one."
          : "To make a room, you need a key from whoever runs this server."}
      </p>
      <label className="field">
        Operator's key
        <input
          required
          type="password"
          autoComplete="off"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </label>
      {error && <p role="alert">{error}</p>}
      <button className="large" disabled={busy}>
        Use the key
      </button>
    </form>
  );
}
