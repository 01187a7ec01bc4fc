import type { Replica } from "../sync/replica";

interface Transfer {
  readonly title: string;
  /** What the server calls the file, as it tells of its progress. */
  readonly name: string;
  /** The share of the request that has been sent. */
  sent: number;
}

/** A quick one would only make the sheet jump. */
const SHOWN_AFTER_MS = 300;

/** Imports and exports that are taking a while. */
export class Transfers {
  all: readonly Transfer[] = [];

  constructor(
    private readonly replica: Replica,
    private readonly changed: () => void,
  ) {}

  async follow<T>(
    title: string,
    name: string,
    work: (onSent: (share: number) => void) => Promise<T>,
  ): Promise<T> {
    const transfer = { title, name, sent: 1 };
    const timer = setTimeout(() => this.show([...this.all, transfer]), SHOWN_AFTER_MS);
    this.replica.progress.delete(name);
    try {
      return await work((share) => {
        transfer.sent = share;
        this.changed();
      });
    } finally {
      clearTimeout(timer);
      this.show(this.all.filter((other) => other !== transfer));
    }
  }

  private show(all: readonly Transfer[]): void {
    this.all = all;
    this.changed();
  }
}
