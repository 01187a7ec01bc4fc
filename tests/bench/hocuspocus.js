// Hocuspocus in memory, with no extensions. The argument is how long it gathers updates, in ms.
import process from "node:process";
import { Server } from "@hocuspocus/server";

const flushDelay = Number(process.argv[2]);
const server = new Server({ address: "127.0.0.1", port: 0, quiet: true, flushDelay });
await server.listen();
process.stdout.write(`${server.address.port}\n`);
