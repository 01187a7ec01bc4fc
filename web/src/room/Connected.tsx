import { useEffect, useState, useSyncExternalStore } from "react";

import { RoomApi } from "../api";
import { browserPorts } from "../browserPorts";
import { Icon } from "../Icon";
import { forgetRoom, savePass, type Pass } from "../passes";
import { Lobby } from "../start/Lobby";
import { Session } from "../sync/session";
import { Room } from "./Room";

interface Props {
  pass: Pass;
  token: string;
  onRejoin: () => void;
}

/** Holds the connection to a room, and shows the room once it answers. */
export function Connected({ pass, token, onRejoin }: Props) {
  const { room, invite } = pass;
  const [api] = useState(() => new RoomApi(room, token));
  const [session] = useState(() => new Session(browserPorts(api), room, token));
  useSyncExternalStore(session.subscribe, () => session.revision);
  useEffect(() => stayConnected(session), [session]);

  const { joined, problem } = session;
  const [title, name] = [joined?.replica.room.title, joined?.replica.you.name];
  useEffect(() => {
    if (!title) return;
    document.title = `${title} · Sheetroom`;
    savePass(room, { token, invite, title, name, openedAt: Date.now() });
  }, [room, token, invite, title, name]);

  const isDeleted = problem?.error === "room_deleted";
  useEffect(() => {
    if (!isDeleted) return;
    document.title = "Sheetroom";
    forgetRoom(room);
  }, [room, isDeleted]);
  if (isDeleted) return <Deleted />;

  // Whoever is shut out with unsaved work keeps it on the screen.
  const isOut = session.isShutOut && !joined?.outbox.pending.length;
  if (joined && !isOut) return <Room session={session} joined={joined} api={api} token={token} />;
  return (
    <Lobby>
      {session.isShutOut ? (
        <section className="sheet-of-paper">
          <h1>This room cannot be opened</h1>
          <p role="alert">{problem?.message}</p>
          {problem?.error === "unauthorized" && invite && (
            <button onClick={onRejoin}>Join with the invite</button>
          )}
        </section>
      ) : (
        <p role="status" className="waiting">
          <Icon name="spinner" />
          {problem?.message ?? (session.revision ? "Waiting for the server…" : "Opening the room…")}
        </p>
      )}
    </Lobby>
  );
}

function Deleted() {
  return (
    <Lobby>
      <section className="sheet-of-paper">
        <h1>This room was deleted</h1>
        <p role="alert">Its sheets, history, chat and documents are gone, for everyone.</p>
        <button onClick={() => location.assign("/")}>Go to the start page</button>
      </section>
    </Lobby>
  );
}

function stayConnected(session: Session) {
  const done = new AbortController();
  const { signal } = done;
  const wake = () => session.wake();
  window.addEventListener("online", wake, { signal });
  window.addEventListener("pageshow", wake, { signal });
  document.addEventListener("visibilitychange", () => document.hidden || wake(), { signal });
  window.addEventListener("pagehide", () => session.leave(), { signal });
  const warn = (event: Event) => session.joined?.outbox.isFragile && event.preventDefault();
  window.addEventListener("beforeunload", warn, { signal });
  wake();
  return () => {
    done.abort();
    session.leave();
  };
}
