/** The server's HTTP routes. */

import type * as wire from "./protocol";
import { UPLOAD_MAX_BYTES } from "./protocol";

export class RequestFailed extends Error {
  /** `isFinal`: asking again would get the same answer. */
  constructor(
    message: string,
    readonly isFinal: boolean,
    readonly status?: number,
  ) {
    super(message);
  }
}

type OnSent = (share: number) => void;

export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message : "It failed.";

const unreachable = () => new RequestFailed("The server cannot be reached.", false);

async function request(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch(() => {
    throw unreachable();
  });
  if (response.ok) return response;
  if (await waited(response.status, response.headers.get("Retry-After"))) return request(url, init);
  throw failed(response.status, await response.json().catch(() => null));
}

/** A request that came too fast did nothing, and is sent again when the server says. */
async function waited(status: number, retryAfter: string | null): Promise<boolean> {
  const waitS = Number(retryAfter);
  if (status !== 429 || !(waitS > 0)) return false;
  await new Promise((resolve) => setTimeout(resolve, waitS * 1000));
  return true;
}

function failed(status: number, body: unknown): RequestFailed {
  const message = (body as wire.Failure | null)?.message ?? `The server answered ${status}.`;
  return new RequestFailed(message, status < 500 && status !== 429, status);
}

function checkSize(file: File): void {
  if (file.size <= UPLOAD_MAX_BYTES) return;
  throw new Error(`${file.name} is over the limit of ${UPLOAD_MAX_BYTES / 1e6} MB.`);
}

async function json<T>(url: string, init?: RequestInit): Promise<T> {
  return (await (await request(url, init)).json()) as T;
}

function post<T>(url: string, body: object, more?: HeadersInit): Promise<T> {
  const headers = new Headers(more);
  headers.set("Content-Type", "application/json");
  return json(url, { method: "POST", headers, body: JSON.stringify(body) });
}

export const roomUrl = (room: string) => `/api/rooms/${encodeURIComponent(room)}`;

/** Where others reach the server, and whether that is only from this computer. */
export async function sharedAddress(): Promise<{ origin: string; isLocal: boolean }> {
  const { share_url } = await json<wire.Health>("/healthz");
  const { origin, hostname } = new URL(share_url ?? location.origin);
  return { origin, isLocal: /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname) };
}

const holding = (key: string): HeadersInit => (key ? { Authorization: `Bearer ${key}` } : {});

export const visitor = (operatorKey: string) =>
  json<wire.Visitor>("/api/visitor", { headers: holding(operatorKey) });

/** It starts in the browser's language or, if the server does not know that one, in the default. */
export function createRoom(title: string, name: string, operatorKey: string) {
  const create = (locale?: string) =>
    post<wire.CreatedRoom>("/api/rooms", { title, name, locale }, holding(operatorKey));
  return create(navigator.language).catch((failure) => {
    if (!messageOf(failure).includes("locale")) throw failure;
    return create();
  });
}

export const joinRoom = (room: string, name: string, invite: string) =>
  post<wire.Token>(`${roomUrl(room)}/participants`, { name, invite });

export const lookUpInvite = (room: string, invite: string) =>
  post<wire.Invitation>(`${roomUrl(room)}/invites/lookup`, { invite });

export const listedRooms = () => json<wire.Listing>("/api/rooms");

export const stageOf = (room: string) => json<wire.RoomStage>(`${roomUrl(room)}/stage`);

type Query = Record<string, string | number | boolean | undefined>;

export type FeedFilter = Readonly<{
  by?: string;
  kind?: string;
  range?: string;
  as_of?: number;
  edits?: boolean;
}>;

/** The routes of one room, as one participant. */
export class RoomApi {
  constructor(
    readonly room: string,
    private readonly token: string,
  ) {}

  cells(range: string, at: number) {
    return json<wire.Cells>(...this.route("cells", { range, at }));
  }

  events(after: number, limit: number) {
    return json<wire.EventsPage>(...this.route("events", { after, limit }));
  }

  history(cell: string, start?: number, limit?: number) {
    return json<wire.History>(...this.route("history", { cell, start, limit }));
  }

  why(query: { cell: string; since?: number; until?: number; start?: number }) {
    return json<wire.Why>(...this.route("why", query));
  }

  versionAt(time: Date) {
    return json<wire.VersionAt>(...this.route("version", { time: time.toISOString() }));
  }

  activity(query: FeedFilter & { after?: number; start?: number }) {
    return json<wire.Feed>(...this.route("activity", query));
  }

  async trail(kind: "xlsx" | "csv", filter: FeedFilter): Promise<Blob> {
    return (await request(...this.route(`activity.${kind}`, filter))).blob();
  }

  sheets(at: number) {
    return json<wire.SheetsAt>(...this.route("sheets", { at }));
  }

  checkpoints() {
    return json<wire.Checkpoints>(...this.route("checkpoints", {}));
  }

  compare(before: number, after: number | undefined, start: number, limit: number, others = false) {
    return json<wire.Comparison>(...this.route("compare", { before, after, start, limit, others }));
  }

  find(query: { text: string; range?: string; match_case: boolean; whole_cell: boolean }) {
    return json<wire.Found>(...this.route("find", query));
  }

  edge(cell: string, direction: "up" | "down" | "left" | "right") {
    return json<wire.Edge>(...this.route("edge", { cell, direction }));
  }

  totals(range: string, without_rows: readonly (readonly [number, number])[]) {
    const [url, { headers }] = this.route("totals", {});
    return post<wire.Totals>(url, { range, without_rows }, headers);
  }

  preview(proposals: readonly wire.Chosen[]) {
    const [url, { headers }] = this.route("proposals/preview", {});
    return post<wire.Preview>(url, { proposals }, headers);
  }

  invite(role: "member" | "viewer") {
    return json<wire.Invite>(...this.route("invites", { role }, { method: "POST" }));
  }

  /** Send a command once, now. A refusal is thrown. */
  async send(command: { type: wire.Command["type"] }): Promise<void> {
    const [url, { headers }] = this.route("commands", {});
    const op_id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const receipt = await post<wire.Answer["receipt"]>(url, { ...command, op_id }, headers);
    if (!receipt.ok) throw new Error(receipt.message);
  }

  async delete(): Promise<void> {
    const [, { headers }] = this.route("", {});
    await request(roomUrl(this.room), { method: "DELETE", headers });
  }

  addAgent(name: string, scopes: readonly string[]) {
    const [url, { headers }] = this.route("agents", {});
    return post<wire.Token>(url, { name, scopes }, headers);
  }

  /** Add a file's sheets to the room. */
  async upload(file: File, onSent: OnSent): Promise<wire.Imported> {
    const imported = await this.sendFile<wire.Imported>("files", {}, file, onSent);
    if (!imported.receipt.ok) throw new Error(imported.receipt.message);
    return imported;
  }

  /** What a file has changed since it left the room, if it is a copy. */
  compareCopy(file: File, onSent?: OnSent) {
    return this.sendFile<wire.CopyReport>("copies/compare", {}, file, onSent);
  }

  applyCopy(file: File, { as_of, history }: wire.CopyReport, take: string) {
    return this.sendFile<wire.Answer["receipt"]>("copies/apply", { as_of, history, take }, file);
  }

  addDocument(file: File, onSent: OnSent, isPrivate = false) {
    const as = isPrivate ? "private_document" : "document";
    return this.sendFile<wire.Added>("files", { as }, file, onSent);
  }

  document(id: string) {
    return json<wire.DocumentText>(...this.route(`documents/${id}`, {}));
  }

  privateDocuments() {
    return json<wire.Documents>(...this.route("private-documents", {}));
  }

  comments() {
    return json<wire.Threads>(...this.route("comments", {}));
  }

  charts(sheet: string) {
    return json<wire.Charts>(...this.route("charts", { sheet }));
  }

  ties() {
    return json<wire.Ties>(...this.route("ties", {}));
  }

  notebook() {
    return json<wire.Notebook>(...this.route("notebook", {}));
  }

  async file(
    path: "ties.xlsx" | `notebook.${"md" | "docx"}` | `documents/${string}/file`,
  ): Promise<Blob> {
    return (await request(...this.route(path, {}))).blob();
  }

  async export(kind: "xlsx" | "csv", sheet?: string): Promise<Blob> {
    return (await request(...this.route(`export.${kind}`, { sheet }))).blob();
  }

  /** `fetch` cannot tell how much of a body has been sent. */
  private sendFile<T>(path: string, query: Query, file: File, onSent?: OnSent): Promise<T> {
    return new Promise((resolve, reject) => {
      checkSize(file);
      const sending = new XMLHttpRequest();
      sending.open("POST", this.route(path, { name: file.name, ...query })[0]);
      sending.setRequestHeader("Authorization", `Bearer ${this.token}`);
      sending.responseType = "json";
      sending.upload.onprogress = ({ loaded, total }) => onSent?.(loaded / total);
      sending.onerror = () => reject(unreachable());
      sending.onload = async () => {
        if (sending.status === 200) resolve(sending.response as T);
        else if (await waited(sending.status, sending.getResponseHeader("Retry-After")))
          resolve(this.sendFile(path, query, file, onSent));
        else reject(failed(sending.status, sending.response));
      };
      sending.send(file);
    });
  }

  private route(path: string, query: Query, init?: RequestInit): [string, RequestInit] {
    const search = new URLSearchParams();
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) search.set(name, String(value));
    }
    const headers = { Authorization: `Bearer ${this.token}` };
    return [`${roomUrl(this.room)}/${path}?${search}`, { ...init, headers }];
  }
}
