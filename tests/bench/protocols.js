// Each server's wire protocol, with no more decoding than it takes to tell which edits came.
//
// An edit gives its serial number as the value of its writer's own cell. A protocol has the
// `greetings` to send, makes an `edit`, and will `read` a message by calling on the client:
// `ready()`, `saw(serial)` for each edit, and `answered()` for the receipt of its own.
import { Buffer } from "node:buffer";
import { randomUUID } from "node:crypto";
import * as decoding from "lib0/decoding";

function sheetroom(client, { token, cells, cell, has_formulas }) {
  const [VALUE, RECEIPT, HISTORY] = ['"value":', '"receipt":', '"history":"'];
  // In a filled sheet, a formula's result is a value too, and so is a fraction that a person types.
  const isSerial = (text, end) => !cell || text.startsWith('.0,"formula"', end);
  const address = (row) => cell ?? `Sheet1!${cells > 1 ? `B${row + 1}` : `A${client.number}`}`;
  let [history, base] = ["", 0];
  return {
    greetings: [JSON.stringify({ type: "hello", token, watch: [cell ?? "Sheet1!A1:Z60"] })],
    edit: (value) =>
      JSON.stringify({
        type: "edit",
        op_id: randomUUID().replaceAll("-", ""),
        as_of: parseInt(history),
        history,
        changes: Array.from({ length: cells }, (_, row) => ({
          cell: address(row),
          base_version: base,
          value,
        })),
      }),
    read(data) {
      if (has_formulas) data = Buffer.from(data.toString().replace(/"results":\[.*?\]/g, ""));
      const text = data.toString("latin1");
      const head = text.lastIndexOf(HISTORY) + HISTORY.length;
      if (head >= HISTORY.length) history = data.toString("latin1", head, text.indexOf('"', head));
      if (!client.isReady) {
        if (!text.includes('"type":"watched"')) return;
        const watched = JSON.parse(text).find(({ type }) => type === "watched");
        base = watched.cells.find((each) => each.cell === address(0))?.version ?? 0;
        return client.ready();
      }
      for (let at = 0, last = 0; (at = text.indexOf(VALUE, at)) > 0;) {
        let serial = 0;
        for (at += VALUE.length; data[at] >= 48 && data[at] <= 57; at++)
          serial = serial * 10 + data[at] - 48;
        if (serial !== last && isSerial(text, at)) client.saw((last = serial));
      }
      const at = client.awaited ? text.lastIndexOf(RECEIPT) : -1;
      if (at < 0) return;
      const receipt = data.toString("utf8", at + RECEIPT.length, text.indexOf("}", at) + 1);
      if (!receipt.includes('"status":"applied"')) throw new Error(text.slice(at));
      base = JSON.parse(receipt).version;
      client.answered(receipt);
    },
  };
}

function sharedb(client) {
  const [c, d] = ["rooms", "bench"];
  let version = 0;
  return {
    greetings: [
      JSON.stringify({ a: "hs", protocol: 1, protocolMinor: 2 }),
      JSON.stringify({ a: "s", c, d }),
    ],
    edit(oi) {
      const op = [{ p: [`A${client.number}`], oi }];
      return JSON.stringify({ a: "op", c, d, v: version, seq: oi, op });
    },
    read(data) {
      const message = JSON.parse(data.toString());
      if (message.error) throw new Error(data.toString());
      if (message.a === "s") {
        version = message.data.v;
        client.ready();
      }
      if (message.a !== "op") return;
      // An edit that a submit was transformed against can come twice.
      if (message.v === version) {
        version += 1;
        client.saw(message.op ? message.op[0].oi : message.seq);
      }
      if (!message.op) client.answered();
    },
  };
}

// A cell is a key of one Y.Map. An update is what Yjs makes of setting that key: a new item after
// the last one, and that one deleted. The receipt is the server's sync status.
function hocuspocus(client) {
  const [SYNC, AUTH, STATUS] = [0, 2, 8];
  const [STEP_1, STEP_2, UPDATE] = [0, 1, 2];
  const [ANY, HAS_KEY, HAS_ORIGIN, INTEGER] = [8, 32, 128, 125];
  const { readAny, readUint8, readVarString, readVarUint } = decoding;
  let clock = 0;

  const uint = (n) => (n < 128 ? [n] : [128 | (n % 128), ...uint(n >> 7)]);
  const int = (n) => (n < 64 ? [n] : [128 | (n % 64), ...uint(n >> 6)]);
  const sized = (bytes) => [bytes.length, ...bytes];
  const text = (string) => sized(Buffer.from(string));
  const name = text("bench");
  const message = (...bytes) => Buffer.from([...name, ...bytes]);

  function readItem(decoder) {
    const info = readUint8(decoder);
    if (info % HAS_KEY !== ANY) throw new Error(`An update holds an item of kind ${info}`);
    readVarUint(decoder);
    if (info & HAS_ORIGIN) readVarUint(decoder);
    else for (let names = 2; names--;) readVarString(decoder);
    for (let values = readVarUint(decoder); values--;) client.saw(readAny(decoder));
  }

  return {
    greetings: [message(AUTH, 0, ...text("token")), message(SYNC, STEP_1, ...sized([0]))],
    edit(serial) {
      const [id, last] = [uint(client.number), uint(Math.max(0, clock - 1))];
      const item = clock
        ? [ANY | HAS_KEY | HAS_ORIGIN, ...id, ...last]
        : [ANY | HAS_KEY, 1, ...text("cells"), ...text(`A${client.number}`)];
      const deleted = clock ? [1, ...id, 1, ...last, 1] : [0];
      const added = [1, 1, ...id, ...uint(clock++), ...item, 1, INTEGER, ...int(serial)];
      return message(SYNC, UPDATE, ...sized([...added, ...deleted]));
    },
    read(data) {
      const decoder = decoding.createDecoder(data);
      decoder.pos = name.length;
      const [type, kind] = [readVarUint(decoder), readVarUint(decoder)];
      if (type === STATUS && !kind) throw new Error("An update was refused");
      if (type === STATUS) client.answered();
      if (type === SYNC && kind === STEP_2) client.ready();
      if (type !== SYNC || kind !== UPDATE) return;
      readVarUint(decoder);
      for (let writers = readVarUint(decoder); writers--;) {
        let items = readVarUint(decoder);
        for (let header = 2; header--;) readVarUint(decoder);
        while (items--) readItem(decoder);
      }
    },
  };
}

export default { sheetroom, sharedb, hocuspocus };
