import { useState, type FormEvent, type ReactNode } from "react";

import { useFeed } from "../activity/useFeed";
import type { Desk } from "../desk/desk";
import { useRead } from "../desk/useRead";
import { TITLE_MAX_CHARS, type Checkpoint } from "../protocol";
import { Person, Time } from "../room/Person";
import { formatArea, formatBox } from "../sheet/address";
import type { Moment } from "./past";

export function Versions({ desk }: { desk: Desk }) {
  const { api, past } = desk;
  const { value, error } = useRead(`${past.checkpoints}`, () => api.checkpoints());
  return (
    <section className="pane versions" aria-label="Versions">
      {!desk.joined.replica.isReadOnly && <Naming desk={desk} />}
      {error && <p role="alert">{error}</p>}
      {value?.checkpoints.length === 0 && (
        <p className="empty">Name the sheet as it stands, to view, compare or restore it later.</p>
      )}
      <ol aria-label="Checkpoints">
        {value?.checkpoints.map((checkpoint) => (
          <Named key={checkpoint.name} desk={desk} checkpoint={checkpoint} />
        ))}
      </ol>
      <Edits key={past.epoch} desk={desk} />
    </section>
  );
}

function Naming({ desk }: { desk: Desk }) {
  const [name, setName] = useState("");
  const version = desk.past.viewing?.version;
  const submit = (event: FormEvent) => {
    event.preventDefault();
    desk.editor.commit();
    desk.joined.writer.request({ type: "checkpoint", name, version });
    desk.past.view(undefined); // A refusal is shown over the live sheet.
    setName("");
  };
  return (
    <form className="link" onSubmit={submit}>
      <input
        aria-label="Checkpoint name"
        placeholder={version ? `A name for version ${version}` : "Such as: March close, final"}
        maxLength={TITLE_MAX_CHARS}
        value={name}
        onChange={(event) => setName(event.currentTarget.value)}
      />
      <button disabled={!name.trim()}>Add checkpoint</button>
    </form>
  );
}

function Named({ desk, checkpoint }: { desk: Desk; checkpoint: Checkpoint }) {
  const { name, version, author, at } = checkpoint;
  const { replica, writer } = desk.joined;
  const mayRemove = replica.you.role === "host" || replica.you.name === author.name;
  return (
    <li aria-label={name} aria-current={desk.past.viewing?.version === version}>
      <header>
        <b dir="auto">{name}</b>
        <Time at={at} />
      </header>
      <p className="reason">
        Version {version}, named by {author.name}
      </p>
      <Actions desk={desk} moment={{ version, name }}>
        {mayRemove && !replica.isReadOnly && (
          <button
            className="address"
            onClick={() => writer.request({ type: "remove_checkpoint", name })}
          >
            Remove name
          </button>
        )}
      </Actions>
    </li>
  );
}

function Edits({ desk }: { desk: Desk }) {
  const feed = useFeed(desk, { edits: true });
  return (
    <>
      <h2>Latest changes</h2>
      {feed.error && <p role="alert">{feed.error}</p>}
      {!feed.items && !feed.error && <p className="empty">Loading…</p>}
      {feed.items?.length === 0 && <p className="empty">The sheet has not changed lately.</p>}
      <ol aria-label="Changes">
        {feed.items?.map(({ version, author, at, summary, reason }) => (
          <li key={version} aria-current={desk.past.viewing?.version === version}>
            <header>
              <Person who={author} members={desk.joined.replica.room.members} />
              <Time at={at} />
            </header>
            <p>{summary}</p>
            <p className="reason">{[`Version ${version}`, reason].filter(Boolean).join(" · ")}</p>
            <Actions desk={desk} moment={{ version }} />
          </li>
        ))}
      </ol>
      {feed.next && <button onClick={() => feed.showOlder()}>Show older</button>}
    </>
  );
}

interface Props {
  desk: Desk;
  moment: Moment;
  children?: ReactNode;
}

/** While an earlier version is in view, another is compared with that one. */
function Actions({ desk, moment, children }: Props) {
  const { past, cursor } = desk;
  const { isReadOnly } = desk.joined.replica;
  const viewed = past.viewing?.version === moment.version ? undefined : past.viewing;
  const [before, after] =
    viewed && viewed.version < moment.version ? [viewed, moment] : [moment, viewed];
  return (
    <p className="past-actions">
      <button className="address" onClick={() => past.view(moment)}>
        View
      </button>
      <button className="address" onClick={() => past.compare({ before, after })}>
        {viewed ? `Compare with version ${viewed.version}` : "Compare with now"}
      </button>
      {!past.viewing && !isReadOnly && (
        <button
          className="address"
          onClick={() => past.askToRestore(moment, formatArea(cursor.area))}
        >
          Restore {formatBox(cursor.area)}
        </button>
      )}
      {!isReadOnly && (
        <button className="address" onClick={() => past.askToRestore(moment)}>
          Restore all
        </button>
      )}
      {children}
    </p>
  );
}
