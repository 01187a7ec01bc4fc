import { messageOf } from "../api";
import { restAfter, waitMs } from "./rest";

const SETTLE_MS = 120;
const RETRY_MS = 3000;

/** A part of the room that is read over HTTP, one request at a time, whenever it has changed. */
export class Fetched<T> {
  value: T | undefined;
  error: string | undefined;
  private wanted: string | undefined;
  private held: string | undefined;
  private isBusy = false;
  private restsUntil = 0;

  constructor(
    private readonly read: () => Promise<T>,
    private readonly changed: () => void,
  ) {}

  /** `stamp` is anything that differs when the answer may. */
  want(stamp: string): void {
    this.wanted = stamp;
    if (this.isBusy || stamp === this.held) return;
    this.isBusy = true;
    const delayMs = this.error ? RETRY_MS : this.value ? waitMs(this.restsUntil, SETTLE_MS) : 0;
    setTimeout(() => void this.fetch(), delayMs);
  }

  private async fetch(): Promise<void> {
    const [stamp, began] = [this.wanted, Date.now()];
    try {
      this.value = await this.read();
      [this.held, this.error] = [stamp, undefined];
    } catch (failure) {
      this.error = messageOf(failure);
    }
    this.restsUntil = stamp === this.wanted ? 0 : restAfter(began);
    this.isBusy = false;
    // Whoever still shows this asks again as they redraw.
    this.changed();
  }
}
