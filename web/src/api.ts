/** The server's HTTP routes. */

import { newId } from "./browser";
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
  private readonly headers: Readonly<{ Authorization: string }>;

  constructor(
    readonly room: string,
    token: string,
  ) {
    this.headers = { Authorization: `Bearer ${token}` };
  }

  cells(range: string, at: number) {
    return this.get<wire.Cells>("cells", { range, at });
  }

  events(after: number, limit: number) {
    return this.get<wire.EventsPage>("events", { after, limit });
  }

  history(cell: string, start?: number, limit?: number) {
    return this.get<wire.History>("history", { cell, start, limit });
  }

  why(query: { cell: string; since?: number; until?: number; start?: number }) {
    return this.get<wire.Why>("why", query);
  }

  versionAt(time: Date) {
    return this.get<wire.VersionAt>("version", { time: time.toISOString() });
  }

  activity(query: FeedFilter & { after?: number; start?: number }) {
    return this.get<wire.Feed>("activity", query);
  }

  trail(kind: "xlsx" | "csv", filter: FeedFilter) {
    return this.blob(`activity.${kind}`, filter);
  }

  sheets(at: number) {
    return this.get<wire.SheetsAt>("sheets", { at });
  }

  checkpoints() {
    return this.get<wire.Checkpoints>("checkpoints");
  }

  compare(before: number, after: number | undefined, start: number, limit: number, others = false) {
    return this.get<wire.Comparison>("compare", { before, after, start, limit, others });
  }

  find(query: { text: string; range?: string; match_case: boolean; whole_cell: boolean }) {
    return this.get<wire.Found>("find", query);
  }

  edge(cell: string, direction: "up" | "down" | "left" | "right") {
    return this.get<wire.Edge>("edge", { cell, direction });
  }

  totals(range: string, without_rows: readonly (readonly [number, number])[]) {
    return this.post<wire.Totals>("totals", { range, without_rows });
  }

  preview(proposals: readonly wire.Chosen[]) {
    return this.post<wire.Preview>("proposals/preview", { proposals });
  }

  invite(role: "member" | "viewer") {
    return json<wire.Invite>(this.url("invites", { role }), {
      method: "POST",
      headers: this.headers,
    });
  }

  /** Send a command once, now. A refusal is thrown. */
  async send(command: { type: wire.Command["type"] }): Promise<void> {
    const receipt = await this.post<wire.Answer["receipt"]>("commands", {
      ...command,
      op_id: newId(),
    });
    if (!receipt.ok) throw new Error(receipt.message);
  }

  async delete(): Promise<void> {
    await request(roomUrl(this.room), { method: "DELETE", headers: this.headers });
  }

  addAgent(name: string, scopes: readonly string[]) {
    return this.post<wire.Token>("agents", { name, scopes });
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
    return this.get<wire.DocumentText>(`documents/${id}`);
  }

  privateDocuments() {
    return this.get<wire.Documents>("private-documents");
  }

  comments() {
    return this.get<wire.Threads>("comments");
  }

  charts(sheet: string) {
    return this.get<wire.Charts>("charts", { sheet });
  }

  ties() {
    return this.get<wire.Ties>("ties");
  }

  notebook() {
    return this.get<wire.Notebook>("notebook");
  }

  file(path: "ties.xlsx" | `notebook.${"md" | "docx"}` | `documents/${string}/file`) {
    return this.blob(path);
  }

  export(kind: "xlsx" | "csv", sheet?: string) {
    return this.blob(`export.${kind}`, { sheet });
  }

  private get<T>(path: string, query?: Query): Promise<T> {
    return json(this.url(path, query), { headers: this.headers });
  }

  private post<T>(path: string, body: object): Promise<T> {
    return post(this.url(path), body, this.headers);
  }

  private async blob(path: string, query?: Query): Promise<Blob> {
    return (await request(this.url(path, query), { headers: this.headers })).blob();
  }

  /** `fetch` cannot tell how much of a body has been sent. */
  private sendFile<T>(path: string, query: Query, file: File, onSent?: OnSent): Promise<T> {
    return new Promise((resolve, reject) => {
      checkSize(file);
      const sending = new XMLHttpRequest();
      sending.open("POST", this.url(path, { name: file.name, ...query }));
      sending.setRequestHeader("Authorization", this.headers.Authorization);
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

  private url(path: string, query: Query = {}): string {
    const search = new URLSearchParams();
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) search.set(name, String(value));
    }
    return `${roomUrl(this.room)}/${path}?${search}`;
  }
}
