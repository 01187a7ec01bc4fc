/** A room of one sheet for the page to talk to: versions, `after`, receipts and moving rows. */

import type * as wire from "../protocol";
import { parsePlace } from "../sheet/address";
import { ANA, BEN, cell, edited, snapshot } from "./world.testing";

const ROWS = 40;

type Step =
  | { kind: "write"; row: number; column: number; value: number }
  | { kind: "insert"; row: number; before: number }
  | { kind: "delete"; row: number };
type Logged = Readonly<{ step: Step; event: wire.EditApplied; chain: number; history: string }>;
type Receipt = wire.Answer["receipt"];
type Answered = Readonly<{ receipt: Receipt; chain: number; at: number }>;

export class FakeRoom {
  log: Logged[] = [];
  private readonly answers = new Map<string, Answered>();
  private made = 0;

  get version(): number {
    return this.log.length;
  }

  get history(): string {
    return this.log.at(-1)?.history ?? "";
  }

  /** The version at which a reader's log ended, if this one continues it. */
  versionOf(history: string | null | undefined): number | undefined {
    return this.log.find((each) => each.history === history)?.event.version;
  }

  snapshot(historyChanged: boolean): wire.Snapshot {
    const taken = snapshot(this.version, historyChanged);
    return { ...taken, room: { ...taken.room, history: this.history } };
  }

  events(after: number): wire.Events {
    const events = this.log.slice(after).map(({ event }) => event);
    return { type: "events", version: this.version, history: this.history, events };
  }

  cells(): wire.Cell[] {
    const rows = this.rows();
    const found = this.log.flatMap(({ step, event }) =>
      step.kind === "write" && rows.includes(step.row)
        ? [cell(address(rows.indexOf(step.row) + 1, step.column), step.value, event.version)]
        : [],
    );
    return [...new Map(found.map((each) => [each.cell, each])).values()];
  }

  /** The last write to a cell, before a version. */
  written(row: number, column: number, before = Infinity) {
    const found = this.log.findLast(
      ({ step, event }) =>
        step.kind === "write" &&
        step.row === row &&
        step.column === column &&
        event.version < before,
    );
    return found?.step.kind === "write" ? { ...found, value: found.step.value } : undefined;
  }

  /** The ids of the rows, in order, for one who has seen only some of the log. */
  rows(sees: (each: Logged) => boolean = () => true): number[] {
    const order = Array.from({ length: ROWS }, (_, i) => i + 1);
    const absent = new Set<number>();
    for (const each of this.log) {
      const { step } = each;
      if (step.kind === "insert") order.splice(order.indexOf(step.before), 0, step.row);
      if (step.kind === (sees(each) ? "delete" : "insert")) absent.add(step.row);
    }
    return order.filter((row) => !absent.has(row));
  }

  /** Ben writes a cell, or with no value inserts (1) or deletes (-1) a row. */
  benDoes(at: number, deed: { column: number; value: number } | 1 | -1): void {
    const row = this.rows()[at - 1]!;
    if (typeof deed === "object") this.append({ kind: "write", row, ...deed }, "theirs", 0);
    else this.append(deed > 0 ? this.insertion(row) : { kind: "delete", row }, "theirs", 0);
  }

  cut(version: number): void {
    this.log = this.log.slice(0, version);
    for (const [id, { at }] of this.answers) if (at > version) this.answers.delete(id);
  }

  decide(command: wire.Command): Receipt {
    const { op_id } = command;
    const known = this.answers.get(op_id);
    if (known) return known.receipt;
    const earlier = this.answers.get(command.after ?? "");
    const chain = earlier?.chain ?? this.version + 1;
    const verdict = this.judge(command, earlier, chain);
    if ("kind" in verdict) this.append(verdict, op_id, chain);
    const rest = { run: null, skipped: [], notes: [] };
    const receipt: Receipt =
      "kind" in verdict
        ? { ok: true, status: "applied", op_id, version: this.version, ...rest }
        : { ok: false, op_id, message: "", cells: [], ...verdict };
    this.answers.set(op_id, { receipt, chain, at: this.version });
    return receipt;
  }

  private judge(
    command: wire.Command,
    earlier: Answered | undefined,
    chain: number,
  ): Step | (Pick<wire.Refusal, "reason"> & Partial<wire.Refusal>) {
    if (!this.versionOf(command.history)) return { reason: "history_changed" };
    if (command.after && !earlier?.receipt.ok) return { reason: "after_refused" };
    if (!("as_of" in command)) return { reason: "forbidden" };
    const isOwn = (each: Logged) =>
      each.chain === chain && each.event.version <= (earlier?.at ?? 0);
    const sees = (each: Logged) => each.event.version <= (command.as_of ?? 0) || isOwn(each);
    const seen = this.rows(sees);
    if (command.type === "insert_rows") return this.insertion(seen[command.at - 1]!);
    if (command.type !== "edit") return { reason: "forbidden" };
    const [change] = command.changes;
    const { row: at, column } = parsePlace(change!.cell);
    const row = seen[at - 1]!;
    if (!this.rows().includes(row)) return { reason: "cell_deleted" };
    const old = this.written(row, column);
    const [expected, actual] = [change!.base_version, old?.event.version ?? 0];
    if (expected === actual || (old && isOwn(old))) {
      return { kind: "write", row, column, value: "typed" in change! ? Number(change.typed) : 0 };
    }
    const theirs = { value: old?.value ?? null, formula: null, author: BEN };
    const where = address(this.rows().indexOf(row) + 1, column);
    return { reason: "conflict", cells: [{ cell: where, expected, actual, ...theirs }] };
  }

  private insertion(before: number): Step {
    return { kind: "insert", row: -++this.made, before };
  }

  private append(step: Step, op_id: string, chain: number): void {
    const before = this.rows();
    const at = step.kind === "insert" ? 0 : before.indexOf(step.row) + 1;
    const event = edited(this.version + 1, { op_id, author: chain ? ANA : BEN });
    this.log.push({ step, event, chain, history: `h${event.version}-${++this.made}` });
    if (step.kind === "write") {
      const change = { cell: address(at, step.column), value: step.value };
      event.changes = [{ ...change, formula: null, format: null }];
    } else {
      const lines = { sheet: "Model", at: at || this.rows().indexOf(step.row) + 1, count: 1 };
      event.operations = [{ type: `${step.kind}_rows`, summary: "", name: null, ...lines }];
    }
  }
}

export const address = (row: number, column: number) => `Model!${"ABC"[column - 1]}${row}`;
