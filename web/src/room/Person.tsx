import { memo, type CSSProperties } from "react";

import { Icon } from "../Icon";
import type { Author, Member } from "../protocol";
import { isOutsideAgent, SERVER } from "../words";

const COLOURS = 8;

/** People take colours in the order they joined; agents share one of their own. */
export function colourToken(who: Author, members: readonly Member[]): string {
  const people = members.filter(({ kind }) => kind === "human");
  const turn =
    Math.max(
      people.findIndex(({ name }) => name === who.name),
      0,
    ) % COLOURS;
  return who.kind === "agent" ? "agent" : `person-${turn}`;
}

/** Sets `--who`. */
export const colourOf = (who: Author, members: readonly Member[]) =>
  ({ "--who": `var(--${colourToken(who, members)})` }) as CSSProperties;

interface Props {
  who: Author;
  members: readonly Member[];
}

export function Avatar({ who, members }: Props) {
  const hasInitial = who.kind === "human" || isOutsideAgent(who);
  return (
    <span className="avatar" data-kind={who.kind} style={colourOf(who, members)} aria-hidden>
      {hasInitial && <span>{[...who.name][0]?.toUpperCase()}</span>}
      {who.kind === "agent" && <Icon name="agent" />}
    </span>
  );
}

export function Person({ who, members }: Props) {
  return (
    <span className="person" style={colourOf(who, members)}>
      <Avatar who={who} members={members} />
      <bdi>{who.name}</bdi>
      {who.kind === "agent" && who.name !== SERVER.name && <span className="badge">AI</span>}
    </span>
  );
}

/** Dates are slow to spell, and a list has many. */
export const Time = memo(function Time({ at }: { at: string }) {
  const date = new Date(at);
  const isToday = date.toDateString() === new Date().toDateString();
  const text = date.toLocaleString([], {
    timeStyle: "short",
    dateStyle: isToday ? undefined : "medium",
  });
  return (
    <time dateTime={at} title={date.toLocaleString()}>
      {text}
    </time>
  );
});
