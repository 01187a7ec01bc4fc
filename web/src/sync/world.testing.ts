/** A socket, a storage and a clock that a test works by hand. */

import type * as wire from "../protocol";
import { parseArea, parsePlace } from "../sheet/address";
import { BLANK } from "./cache";
import type { Ports, SocketListener } from "./ports";
import { Session } from "./session";

export const ANA: wire.Member = {
  name: "Ana",
  kind: "human",
  role: "host",
  scopes: null,
  removed: false,
};
export const BEN: wire.Author = { name: "Ben", kind: "human" };

export const cell = (at: string, value: number, version: number): wire.Cell => ({
  ...BLANK,
  cell: at,
  value,
  version,
});

export const write = (at: string, value: number) => ({
  cell: at,
  value,
  formula: null,
  format: null,
});

export function insertRow(at: number): wire.Operation {
  return { type: "insert_rows", summary: "", sheet: "Model", at, count: 1, name: null };
}

export function snapshot(version: number, history_changed = false): wire.Snapshot {
  const sizes = { font_size: 11, default_width: null, widths: [], heights: [] };
  const hidden = { hidden: false, hidden_rows: [], hidden_columns: [] };
  const arrangement = {
    ...sizes,
    ...hidden,
    frozen_rows: 0,
    frozen_columns: 0,
    merges: [],
    backdrop: [],
  };
  const sheets = [{ id: 1, name: "Model", rows: 9, columns: 3, arrangement }];
  const room = { title: "Plan", review: true, sheets, names: [], members: [ANA], locks: [] };
  const history = `h${version}`;
  return {
    type: "snapshot",
    you: ANA,
    room: {
      ...room,
      stage: "live",
      listed: false,
      locale: "en-US",
      conventions: {
        decimal: ".",
        group: ",",
        date_format: "m/d/yyyy",
        currency: "$",
        months: [],
        short_months: [],
        days: [],
        short_days: [],
      },
      recheck: false,
      spending_cap: null,
      dollars_spent: 0,
      documents: [],
      version,
      history,
    },
    chat: [],
    runs: [],
    history_changed,
  };
}

export function edited(version: number, fields: Partial<wire.EditApplied>): wire.EditApplied {
  const unasked = {
    run: null,
    reverts: null,
    asked_by: null,
    approved_by: null,
    approval_reason: null,
    in_part: false,
  };
  const unexplained = { reason: null, proposal: null, ...unasked };
  const event = { version, at: "", author: BEN, op_id: "theirs", operations: [], changes: [] };
  return { type: "edit_applied", ...event, blocks: [], ...unexplained, ...fields };
}

export function events(...list: wire.RoomEvent[]): wire.Events {
  const version = list.at(-1)?.version ?? 0;
  return { type: "events", version, history: `h${version}`, events: list };
}

export class World {
  sent: (wire.Hello | wire.ClientFrame)[] = [];
  closedWith: number[] = [];
  reads: [string, number][] = [];
  /** What the HTTP routes answer. */
  cells: wire.Cell[] = [];
  log: wire.RoomEvent[] = [];
  session!: Session;
  private listener!: SocketListener;
  private readonly stored = new Map<string, string>();
  private timers = new Set<{ at: number; run: () => void }>();
  private now = 0;
  private ids = 0;

  get joined() {
    return this.session.joined!;
  }

  get commands() {
    return this.sent.filter((frame) => "op_id" in frame);
  }

  /** Load the page, as at first or after a reload. */
  open(first = snapshot(5), cells = [cell("Model!B2", 510, 3)]): this {
    this.timers.clear();
    this.session = new Session(this.ports(), "room", "token");
    this.session.watch([parseArea("Model!A1:C9")]);
    this.session.wake();
    this.accept();
    this.tell(first, { type: "watched", ranges: ["Model!A1:W109"], cells, values_version: 5 });
    return this;
  }

  accept(): void {
    this.sent = [];
    this.listener.opened();
  }

  tell(...frames: wire.ServerFrame[]): void {
    this.listener.received(JSON.stringify(frames));
  }

  hangUp(): void {
    this.listener.closed();
  }

  pass(ms: number): void {
    this.now += ms;
    for (const timer of [...this.timers]) {
      if (timer.at <= this.now && this.timers.delete(timer)) timer.run();
    }
  }

  type(at: string, typed: string): void {
    const [{ writer, view }, place] = [this.joined, parsePlace(at)];
    writer.edit([{ place, input: { typed }, base: writer.baseOf(place) }], view.basis);
  }

  shows(at: string) {
    return this.joined.view.cell(parsePlace(at))?.value;
  }

  private ports(): Ports {
    return {
      newId: () => `op${++this.ids}`,
      random: () => 0,
      connect: (listener) => {
        this.listener = listener;
        return {
          send: (text) => this.sent.push(JSON.parse(text) as wire.ClientFrame),
          close: (code) => this.closedWith.push(code),
        };
      },
      storage: {
        keys: () => [...this.stored.keys()],
        get: (key) => this.stored.get(key) ?? null,
        set: (key, value) => !!this.stored.set(key, value),
        remove: (key) => this.stored.delete(key),
      },
      clock: {
        now: () => this.now,
        after: (delayMs, run) => {
          const timer = { at: this.now + delayMs, run };
          this.timers.add(timer);
          return () => this.timers.delete(timer);
        },
      },
      reader: {
        cells: (range, at) => {
          this.reads.push([range, at]);
          return Promise.resolve({ version: at, history: `h${at}`, cells: this.cells });
        },
        events: (after) =>
          Promise.resolve({ events: this.log.filter((e) => e.version > after), next: null }),
      },
    };
  }
}
