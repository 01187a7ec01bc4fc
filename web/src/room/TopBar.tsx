import { format } from "numfmt";
import { useRef, useState } from "react";

import { Agents } from "../agents/Agents";
import { chooseFiles, download } from "../browser";
import type { Desk, Tab } from "../desk/desk";
import { Icon, type IconName } from "../Icon";
import logo from "../logo.svg";
import { UndoButtons } from "../past/Undoing";
import type { Saving } from "../sync/session";
import { WORKBOOK_TYPES } from "../useFileDrop";
import { counted } from "../words";
import { MenuButton } from "./MenuButton";
import { Avatar } from "./Person";
import { Share } from "./Share";

const AVATARS_SHOWN = 6;

interface Props {
  desk: Desk;
  token: string;
  onImport: (file: File) => void;
}

export function TopBar({ desk, token, onImport }: Props) {
  const { replica, writer } = desk.joined;
  const [dialog, setDialog] = useState<"share" | "agents">();
  const [lastTab, setLastTab] = useState<Tab>("chat");
  if (desk.tab && desk.tab !== lastTab) setLastTab(desk.tab);
  const close = () => setDialog(undefined);
  return (
    <header className="top-bar">
      <a href="/" title="All your rooms">
        <img src={logo} alt="Sheetroom" />
      </a>
      <h1>{replica.room.title}</h1>
      <FileMenu desk={desk} onImport={onImport} />
      {!replica.isReadOnly && <UndoButtons desk={desk} />}
      <SaveState desk={desk} />
      {desk.session.isCalculating && (
        <span className="save-state" title="Formulas may still show their earlier results">
          <Icon name="spinner" />
          Calculating…
        </span>
      )}
      {desk.turns.isSlow && (
        <span className="save-state" title="What you press meanwhile is done afterwards, in order">
          <Icon name="spinner" />
          Fetching cells…
        </span>
      )}
      <Present desk={desk} />
      <button
        className="quiet switch setting-button"
        role="switch"
        aria-checked={replica.room.review}
        disabled={replica.isReadOnly}
        title="When on, an agent’s changes wait for a person’s approval"
        onClick={() => writer.request({ type: "set_review", on: !replica.room.review })}
      >
        Review agent edits
      </button>
      <button className="quiet setting-button" onClick={() => setDialog("agents")}>
        Agents
      </button>
      <button className="primary setting-button" onClick={() => setDialog("share")}>
        Share
      </button>
      <button
        className="quiet"
        aria-label="Side panel"
        aria-expanded={desk.tab !== undefined}
        onClick={() => desk.showTab(desk.tab ? undefined : lastTab)}
      >
        <Icon name="panel" />
        {!desk.tab && replica.proposals.length > 0 && (
          <span className="count">{replica.proposals.length}</span>
        )}
      </button>
      {dialog === "share" && <Share desk={desk} token={token} onClose={close} />}
      {dialog === "agents" && <Agents desk={desk} onClose={close} />}
    </header>
  );
}

const today = () => format("yyyy-mm-dd", new Date());

function FileMenu({ desk, onImport }: Omit<Props, "token">) {
  const picker = useRef<HTMLInputElement>(null);
  const { title } = desk.joined.replica.room;
  const save = (kind: "xlsx" | "csv", sheet?: string) => () =>
    desk.attempt(async () => {
      const name = `${sheet ?? title} export ${today()}.${kind}`;
      const fetched = () => desk.api.export(kind, sheet);
      download(name, await desk.transfers.follow(`Preparing ${name}`, `export.${kind}`, fetched));
    });
  const [additions, downloads] = [
    [
      { label: "Import sheets from a file…", run: () => picker.current?.click() },
      {
        label: "Add source documents…",
        run: () => chooseFiles((files) => desk.uploads.add(files)),
      },
    ],
    [
      { label: "Download the workbook (.xlsx)", run: save("xlsx") },
      { label: "Download this sheet (.csv)", run: save("csv", desk.sheet.name) },
    ],
  ];
  return (
    <>
      <MenuButton
        items={() => (desk.joined.replica.isReadOnly ? [downloads] : [additions, downloads])}
      >
        File <Icon name="down" />
      </MenuButton>
      <input
        ref={picker}
        type="file"
        hidden
        accept={WORKBOOK_TYPES}
        onChange={({ currentTarget }) => {
          if (currentTarget.files?.[0]) onImport(currentTarget.files[0]);
          currentTarget.value = "";
        }}
      />
    </>
  );
}

const STATES: Record<Saving | "refused", [IconName, string]> = {
  saved: ["check", "Saved"],
  saving: ["spinner", "Saving…"],
  offline: ["alert", "Offline, reconnecting"],
  store_failing: ["alert", "The server cannot save"],
  refused: ["alert", "Not all saved"],
};

function SaveState({ desk }: { desk: Desk }) {
  const { saving, isShutOut } = desk.session;
  const { pending, kept } = desk.joined.outbox;
  const { manuscript } = desk.joined;
  const hasRefused = manuscript.isStuck || kept.some((entry) => entry.changes.length > 0);
  const state = saving === "saved" && hasRefused ? "refused" : saving;
  const [icon, words] = STATES[state];
  const waiting = state !== "saving" && pending.length + manuscript.waiting;
  return (
    <span className="save-state" role="status" data-state={state}>
      <Icon name={icon} />
      {isShutOut ? "Disconnected" : words}
      {waiting ? ` · ${counted(waiting, "change")} waiting` : ""}
    </span>
  );
}

function Present({ desk }: { desk: Desk }) {
  const { present, room, you, selections } = desk.joined.replica;
  const rest = present.slice(AVATARS_SHOWN).map(({ name }) => name);
  return (
    <ul className="present" aria-label="In the room">
      {present.slice(0, AVATARS_SHOWN).map((who) => {
        const label =
          who.name + (who.name === you.name ? " (you)" : who.kind === "agent" ? " (AI)" : "");
        const area = selections.get(who.name);
        return (
          <li key={who.name}>
            <button title={label} aria-label={label} onClick={() => area && desk.goTo(area)}>
              <Avatar who={who} members={room.members} />
            </button>
          </li>
        );
      })}
      {rest.length > 0 && <li title={rest.join(", ")}>+{rest.length}</li>}
    </ul>
  );
}
