/** All that the sync code needs of the world. */

import type { Cells, EventsPage } from "../protocol";

export interface Socket {
  send(text: string): void;
  close(code: number): void;
}

export interface SocketListener {
  opened(): void;
  received(text: string): void;
  closed(): void;
}

export interface Storage {
  keys(): string[];
  get(key: string): string | null;
  /** False if there was no room for it. */
  set(key: string, value: string): boolean;
  remove(key: string): void;
}

export type Cancel = () => void;

interface Clock {
  now(): number;
  after(delayMs: number, run: () => void): Cancel;
}

export interface Reader {
  cells(range: string, at: number): Promise<Cells>;
  events(after: number, limit: number): Promise<EventsPage>;
}

export interface Ports {
  connect(listener: SocketListener): Socket;
  storage: Storage;
  clock: Clock;
  reader: Reader;
  /** A new `op_id`. */
  newId(): string;
  /** In [0, 1). */
  random(): number;
}
