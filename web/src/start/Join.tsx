import { useState } from "react";

import { joinRoom, lookUpInvite, visitor } from "../api";
import { lastName, savePass, type Pass } from "../passes";
import { Lobby } from "./Lobby";
import { NameField } from "./NameField";
import { useAnswer } from "./useAnswer";
import { useAttempt } from "./useAttempt";

const lookUp = async ({ room, invite }: Pass) => (invite ? lookUpInvite(room, invite) : undefined);

export function Join({ pass, onJoined }: { pass: Pass; onJoined: (pass: Pass) => void }) {
  const [name, setName] = useState(lastName);
  const { busy, error, onSubmit } = useAttempt();
  const { room, invite } = pass;
  const role = useAnswer(lookUp, pass)?.role;
  const signedInAs = useAnswer(visitor, "")?.name;
  if (!invite || role === null) {
    return (
      <Lobby>
        <section className="sheet-of-paper">
          <h1>{invite ? "This invite no longer works" : "You need an invite"}</h1>
          <p>Ask someone in this room to press Share and send you the link.</p>
        </section>
      </Lobby>
    );
  }
  const join = async () => {
    const { token } = await joinRoom(room, signedInAs ?? name, invite);
    onJoined(savePass(room, { token, invite }));
  };
  return (
    <Lobby>
      <form className="sheet-of-paper" onSubmit={onSubmit(join)}>
        <h1>Join the room</h1>
        <p>
          You have been invited to {role === "viewer" ? "view" : "work on"} a spreadsheet.
          {!signedInAs && " You need no account."}
        </p>
        <NameField name={name} signedInAs={signedInAs} onChange={setName} />
        {error && <p role="alert">{error}</p>}
        <button className="primary large" disabled={busy}>
          Join
        </button>
      </form>
    </Lobby>
  );
}
