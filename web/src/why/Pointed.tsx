import { useEffect, useEffectEvent, useRef, useState } from "react";

import type { Desk } from "../desk/desk";
import { useRead } from "../desk/useRead";
import type { Viewport } from "../grid/geometry";
import type { Locate } from "../grid/Mark";
import { Person, Time } from "../room/Person";
import { formatPlace, span, type Place } from "../sheet/address";
import { counted } from "../words";
import { people } from "./Attribution";
import { Move } from "./Move";

const REST_MS = 700;
const AWAY = ["pointerleave", "pointerdown", "wheel", "keydown"] as const;

interface Props {
  desk: Desk;
  locate: Locate;
  viewport: Viewport;
}

/** Who wrote the cell that the mouse rests on, and why. The Cell tab has the same, by keyboard. */
export function Pointed({ desk, locate, viewport }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const [rest, setRest] = useState<{ place: Place; isLow: boolean; isRight: boolean }>();
  const restAt = useEffectEvent(({ clientX, clientY }: PointerEvent) => {
    const box = frame.current?.getBoundingClientRect();
    if (!box || clientX < box.left || clientY < box.top) return;
    const [x, y, { geometry }] = [clientX - box.left, clientY - box.top, desk.looks];
    const place = geometry.anchor({ sheet: desk.sheet.name, ...geometry.cellAt(x, y, viewport) });
    setRest({ place, isLow: y > box.height / 2, isRight: x > box.width / 2 });
  });
  useEffect(() => {
    const grid = frame.current?.closest<HTMLElement>(".grid");
    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true, capture: true };
    let timer: ReturnType<typeof setTimeout> | undefined;
    const leave = () => {
      clearTimeout(timer);
      setRest(undefined);
    };
    const move = (event: PointerEvent) => {
      leave();
      const isIdle = event.pointerType === "mouse" && !event.buttons;
      if (isIdle) timer = setTimeout(() => restAt(event), REST_MS);
    };
    grid?.addEventListener("pointermove", move, options);
    for (const type of AWAY) grid?.addEventListener(type, leave, options);
    return () => {
      listening.abort();
      clearTimeout(timer);
    };
  }, []);

  const { view } = desk.joined;
  const cell = rest && !desk.editor.draft ? view.cell(rest.place) : undefined;
  const [rect, saved] = rest ? [locate(span(rest.place)), view.savedPlace(rest.place)] : [];
  return (
    <div ref={frame} className="pointing">
      {rest && rect && saved && cell?.author && !cell.unsaved && (
        <div style={rect} data-low={rest.isLow} data-right={rest.isRight}>
          <Card key={cell.version} desk={desk} address={formatPlace(saved)} format={cell.format} />
        </div>
      )}
    </div>
  );
}

function Card({ desk, address, format }: { desk: Desk; address: string; format: string | null }) {
  const { value } = useRead(address, () => desk.api.history(address, undefined, 2));
  const [write, earlier] = value?.writes ?? [];
  if (!write) return null;
  const [quoted, ...others] = write.evidence;
  const carried = write.moved?.summary ?? write.reverts?.summary;
  return (
    <div className="pointed" role="tooltip">
      <header>
        <Person who={write.author} members={desk.joined.replica.room.members} />
        {!carried && <Time at={write.at} />}
      </header>
      {earlier && !write.moved ? (
        <Move before={earlier} after={write} format={format} />
      ) : (
        write.formula && <code>{write.formula}</code>
      )}
      {carried && (
        <p className="reason">
          {carried} · <Time at={write.at} />
        </p>
      )}
      {write.reason && <p className="given-reason">{write.reason}</p>}
      {quoted && <blockquote>{quoted.quote}</blockquote>}
      {quoted && (
        <small>
          {quoted.document}
          {others.length > 0 && `, and ${counted(others.length, "more quote")}`}
        </small>
      )}
      {people(write) && <p className="reason">{people(write)}</p>}
    </div>
  );
}
