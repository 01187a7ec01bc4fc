import type { ReactNode } from "react";

import { AwayBanner } from "../activity/Away";
import type { Desk } from "../desk/desk";
import { Icon } from "../Icon";
import type { Replica } from "../sync/replica";
import { FileProgress } from "./FileProgress";
import type { Importing } from "./useImport";

interface Props {
  tone: "busy" | "warning" | "danger";
  onDismiss?: () => void;
  children: ReactNode;
}

function Banner({ tone, onDismiss, children }: Props) {
  return (
    <div className="banner" data-tone={tone} role={tone === "danger" ? "alert" : "note"}>
      <Icon name={tone === "busy" ? "spinner" : "alert"} />
      <div>{children}</div>
      {onDismiss && (
        <button className="quiet" onClick={onDismiss}>
          Dismiss
        </button>
      )}
    </div>
  );
}

function standingOf({ you, room }: Replica): string | undefined {
  if (room.stage === "ended")
    return "This room has ended. It can be read and exported, and a host can reopen it from Share.";
  if (room.stage === "draft")
    return "This room is a draft: only hosts can come in. Go live from Share.";
  if (you.role === "viewer") return "You are a viewer: you can read and export, but not edit.";
  return undefined;
}

export function Banners({ desk, importing }: { desk: Desk; importing: Importing }) {
  const { session, joined } = desk;
  const { progress } = joined.replica;
  const standing = standingOf(joined.replica);
  const dismissProblem = session.isShutOut ? undefined : () => session.dismissProblem();
  return (
    <div>
      {session.problem && (
        <Banner tone="danger" onDismiss={dismissProblem}>
          {session.problem.message}
        </Banner>
      )}
      {standing && <Banner tone="warning">{standing}</Banner>}
      <AwayBanner desk={desk} />
      {joined.outbox.isFragile && session.saving !== "saving" && (
        <Banner tone="danger">
          This browser has no room to keep an unsaved edit. Leave this page open until it is saved.
        </Banner>
      )}
      {desk.uploads.all.map((upload) =>
        upload.error ? (
          <Banner key={upload.id} tone="danger" onDismiss={() => desk.uploads.forget(upload)}>
            <strong>{upload.name} was not added.</strong> {upload.error}
          </Banner>
        ) : upload.warning ? (
          <Banner key={upload.id} tone="warning" onDismiss={() => desk.uploads.forget(upload)}>
            <strong>{upload.name} was added.</strong> {upload.warning}
          </Banner>
        ) : (
          <Banner key={upload.id} tone="busy">
            <FileProgress
              title={upload.name}
              sent={upload.sent}
              told={progress.get(upload.name)}
              inPages
            />
          </Banner>
        ),
      )}
      {desk.transfers.all.map(({ title, name, sent }, index) => (
        <Banner key={index} tone="busy">
          <FileProgress title={title} sent={sent} told={progress.get(name)} />
        </Banner>
      ))}
      {importing.error && (
        <Banner tone="danger" onDismiss={importing.dismissError}>
          <strong>Nothing was imported.</strong> {importing.error}
        </Banner>
      )}
    </div>
  );
}
