// The load generator, for every server. It reads a plan from its input (load.py describes it), says
// when the measured time begins and ends, and fails unless every client receives every edit.
import { writeFileSync } from "node:fs";
import process from "node:process";
import { json } from "node:stream/consumers";
import { setTimeout as wait } from "node:timers/promises";
import WebSocket from "ws";
import protocols from "./protocols.js";

const JOINING_AT_ONCE = 50;
const PATIENCE_MS = 60_000;

const plan = await json(process.stdin);
const edits = [null]; // By serial number.
const rooms = {}; // For each: how many clients and edits it has, and the sum of their serials.
const moves = [null]; // When each selection was made, by its row.
const notes = []; // For the checker.
const times = {};
let answers = 0;
let [began, ended] = [Infinity, Infinity];

function time(what, since) {
  if (since >= began && since < ended) (times[what] ??= []).push(performance.now() - since);
}

class Client {
  isReady = false;
  awaited = null;
  seen = 0;
  sum = 0;

  constructor(seat) {
    this.seat = seat;
    this.room = rooms[seat.room] ??= { clients: 0, edits: 0, sum: 0 };
    this.number = ++this.room.clients;
    this.protocol = protocols[plan.protocol](this, seat);
    this.selections = seat.follows_selections ? {} : null;
  }

  join() {
    const options = { perMessageDeflate: false, skipUTF8Validation: true };
    this.socket = new WebSocket(this.seat.url, options);
    this.socket.on("open", () => this.protocol.greetings.forEach((each) => this.send(each)));
    this.socket.on("message", (data) => {
      if (this.seat.recorded === "all") this.note("received", data);
      if (this.selections) this.follow(data);
      this.protocol.read(data);
    });
    this.socket.on("close", (code) => {
      throw new Error(`Client ${this.number} was cut off, with code ${code}`);
    });
    return new Promise((resolve) => (this.joined = resolve));
  }

  ready() {
    this.isReady = true;
    this.joined();
  }

  send(message) {
    if (this.seat.recorded) this.note("sent", message);
    this.socket.send(message);
  }

  note(kind, content) {
    notes.push([performance.now(), this.seat.name, kind, content]);
  }

  write() {
    if (ended < Infinity) return;
    const message = this.protocol.edit(edits.length);
    this.room.edits += 1;
    this.room.sum += edits.length;
    edits.push((this.awaited = { sentAt: performance.now(), unseenBy: this.room.clients }));
    this.send(message);
  }

  // Once in each period, at a random moment of it, or at once if that has passed.
  async writeInTurn() {
    this.period = (this.period ?? performance.now() - this.seat.edit_ms) + this.seat.edit_ms;
    const pause = this.period + Math.random() * this.seat.edit_ms - performance.now();
    if (pause > 0) await wait(pause);
    this.write();
  }

  answered(receipt) {
    if (this.seat.recorded === "receipts") this.note("answered", receipt);
    time(this.seat.role, this.awaited.sentAt);
    this.awaited = null;
    answers += 1;
    this.writeNext();
  }

  writeNext() {
    if (this.seat.edit_ms === 0) this.write();
    else if (this.seat.edit_ms) this.writeInTurn();
  }

  saw(serial) {
    this.seen += 1;
    this.sum += serial;
    if (--edits[serial].unseenBy === 0) time("delivery", edits[serial].sentAt);
  }

  // Selections are Sheetroom's alone.
  async keepMoving() {
    await wait(Math.random() * this.seat.move_ms);
    while (ended === Infinity) {
      const serial = moves.push(performance.now()) - 1;
      this.range = this.seat.tour?.[serial % this.seat.tour.length] ?? `Sheet1!C${serial}`;
      this.send(JSON.stringify({ type: "select", range: this.range }));
      await wait(this.seat.move_ms);
    }
  }

  follow(data) {
    for (const { selections = {} } of JSON.parse(data)) {
      for (const range of Object.values(selections))
        if (range) time("selection", moves[range.slice("Sheet1!C".length)]);
      Object.assign(this.selections, selections);
    }
  }

  hasEverything() {
    const isShown = ({ seat, range }) => this.selections[seat.name] === range;
    const hasEdits = this.seen === this.room.edits && this.sum === this.room.sum;
    return hasEdits && !this.awaited && (!this.selections || clients.every(isShown));
  }
}

const clients = plan.seats.map((seat) => new Client(seat));
const [waiting, started] = [clients.values(), performance.now()];
const joiners = Array.from({ length: JOINING_AT_ONCE }, async () => {
  for (const client of waiting) await client.join();
});
await Promise.all(joiners);
times.joining = [performance.now() - started];

for (const client of clients) {
  client.writeNext();
  if (client.seat.move_ms) client.keepMoving();
}
await wait(plan.warmup_ms);
console.log("began");
const answersBefore = answers;
began = performance.now();
await wait(plan.measure_ms);
while ((times[plan.seats[0].role]?.length ?? 0) < plan.samples) await wait(20);
console.log("ended");
const count = answers - answersBefore;
ended = performance.now();

while (!clients.every((client) => client.hasEverything())) {
  if (performance.now() - ended > PATIENCE_MS) throw new Error("A client missed something");
  await wait(20);
}
for (const client of clients) if (client.seat.recorded === "all") client.note("finished", "null");
const kept = notes.map(([at, name, kind, content]) => [at, name, kind, content.toString()]);
const seconds = (ended - began) / 1000;
writeFileSync(plan.report, JSON.stringify({ edits: count, seconds, times, notes: kept }));
process.exit();
