import { messageOf, type RoomApi } from "../api";
import type { Document } from "../protocol";
import type { Replica } from "../sync/replica";

interface Upload {
  readonly id: number;
  readonly name: string;
  readonly isAttachment: boolean;
  /** The share of the file that has been sent. Undefined while it waits its turn. */
  sent?: number;
  error?: string;
  warning?: string;
}

/** Source documents on their way into the room, one at a time. */
export class Uploads {
  /** Those under way, and those that ended with something to say. */
  all: readonly Upload[] = [];
  /** What the next message will carry. */
  attached: readonly Document[] = [];
  private queue = Promise.resolve();
  private count = 0;

  constructor(
    private readonly api: RoomApi,
    private readonly replica: Replica,
    private readonly changed: () => void,
  ) {}

  get isAttaching(): boolean {
    return this.all.some((upload) => upload.isAttachment && !upload.error && !upload.warning);
  }

  add(files: readonly File[], isAttachment = false): void {
    for (const file of files) {
      const upload = { id: (this.count += 1), name: file.name, isAttachment };
      this.all = [...this.all, upload];
      this.queue = this.queue.then(() => this.send(file, upload));
    }
    this.changed();
  }

  attach(files: readonly File[]): void {
    this.add(files, true);
  }

  detach(id: string): void {
    this.attached = this.attached.filter((document) => document.id !== id);
    this.changed();
  }

  takeAttached(): readonly Document[] {
    const { attached } = this;
    this.attached = [];
    return attached;
  }

  forget(upload: Upload): void {
    this.all = this.all.filter((other) => other !== upload);
    this.changed();
  }

  private async send(file: File, upload: Upload): Promise<void> {
    const onSent = (share: number) => {
      upload.sent = share;
      this.changed();
    };
    this.replica.progress.delete(file.name);
    onSent(0);
    try {
      const { document, warnings } = await this.api.addDocument(file, onSent);
      const isNew = this.attached.every(({ id }) => id !== document.id);
      if (upload.isAttachment && isNew) this.attached = [...this.attached, document];
      upload.warning = warnings.join(" ");
      if (!upload.warning) this.forget(upload);
    } catch (failure) {
      upload.error = messageOf(failure);
    }
    this.changed();
  }
}
