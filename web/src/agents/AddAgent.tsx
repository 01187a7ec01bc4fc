import { useState } from "react";

import { roomUrl, sharedAddress, type RoomApi } from "../api";
import { NAME_MAX_CHARS } from "../protocol";
import { Copyable } from "../room/Copyable";
import { Dialog } from "../room/Dialog";
import { useAttempt } from "../start/useAttempt";
import { clientsFor } from "./clients";
import { EVERY_SCOPE, SCOPES, type Scope } from "./scopes";

type Added = Readonly<{ name: string; token: string; url: string; isLocal: boolean }>;

export function AddAgent({ api, onClose }: { api: RoomApi; onClose: () => void }) {
  const [added, setAdded] = useState<Added>();
  const add = async (name: string, scopes: readonly Scope[]) => {
    // The token is given once, so nothing that can fail comes after it.
    const { origin, isLocal } = await sharedAddress();
    const { token } = await api.addAgent(name, scopes);
    setAdded({ name, token, url: `${origin}${roomUrl(api.room)}/mcp`, isLocal });
  };
  return (
    <Dialog title={added ? `Connect ${added.name}` : "Add an agent"} onClose={onClose}>
      {added ? <Connection {...added} onDone={onClose} /> : <Form add={add} />}
    </Dialog>
  );
}

function Form({ add }: { add: (name: string, scopes: readonly Scope[]) => Promise<void> }) {
  const [name, setName] = useState("");
  const [scopes, setScopes] = useState<Scope[]>(["edit", "notebook", "chat"]);
  const { busy, error, onSubmit } = useAttempt();
  const toggle = (scope: Scope) =>
    setScopes(EVERY_SCOPE.filter((each) => scopes.includes(each) !== (each === scope)));
  return (
    <form className="setting" onSubmit={onSubmit(() => add(name.trim(), scopes))}>
      <label className="stacked">
        Its name in this room
        <input
          required
          maxLength={NAME_MAX_CHARS}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
      </label>
      <fieldset>
        <legend>It can read everything in the room. It may also:</legend>
        {EVERY_SCOPE.map((scope) => (
          <label key={scope}>
            <input
              type="checkbox"
              checked={scopes.includes(scope)}
              onChange={() => toggle(scope)}
            />
            <span className="initial">{SCOPES[scope]}</span>
          </label>
        ))}
      </fieldset>
      <p>Its edits go through review like any agent’s. It cannot approve anything.</p>
      {error && <p role="alert">{error}</p>}
      <div className="actions">
        <button className="primary" disabled={busy || name.trim() === ""}>
          Add
        </button>
      </div>
    </form>
  );
}

function Connection({ token, url, isLocal, onDone }: Added & { onDone: () => void }) {
  const clients = clientsFor(url, token);
  const [chosen, setChosen] = useState(0);
  const client = clients[chosen];
  return (
    <>
      <p className="caution">
        This token is shown only now. Whoever has it can read the room and act as this agent.
      </p>
      <Copyable label="Token" text={token} action="Copy token" />
      <div className="setting">
        <div className="clients" role="group" aria-label="Client">
          {clients.map(({ name }, i) => (
            <button
              key={name}
              className="quiet"
              aria-pressed={i === chosen}
              autoFocus={i === 0}
              onClick={() => setChosen(i)}
            >
              {name}
            </button>
          ))}
        </div>
        <p>{client?.where}</p>
        <Copyable label="Configuration" text={client?.configuration ?? ""} action="Copy" isBlock />
      </div>
      {isLocal && (
        <p>
          This address works only on this computer. For an agent elsewhere, start Sheetroom again
          with <code>--share</code>.
        </p>
      )}
      <div className="actions">
        <button onClick={onDone}>Done</button>
      </div>
    </>
  );
}
