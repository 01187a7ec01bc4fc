/** The browser's side of the sync code's ports, and its clipboard and downloads. */

import { roomUrl, type RoomApi } from "./api";
import type { Ports, Storage } from "./sync/ports";

export const storage: Storage = {
  keys: () => Object.keys(localStorage),
  get: (key) => localStorage.getItem(key),
  remove: (key) => localStorage.removeItem(key),
  set(key, value) {
    try {
      localStorage.setItem(key, value);
      return true;
    } catch {
      return false;
    }
  },
};

/** `crypto.randomUUID` is withheld from pages on plain HTTP. */
export function newId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function browserPorts(api: RoomApi): Ports {
  return {
    storage,
    newId,
    reader: api,
    random: Math.random,
    clock: {
      now: Date.now,
      after(delayMs, run) {
        const timer = setTimeout(run, delayMs);
        return () => clearTimeout(timer);
      },
    },
    connect(listener) {
      const origin = location.origin.replace(/^http/, "ws");
      const socket = new WebSocket(`${origin}${roomUrl(api.room)}/live`);
      // A frame's messages are taken in together, so that the page is drawn once for them all.
      const waiting: string[] = [];
      const deliver = () => waiting.splice(0).forEach((text) => listener.received(text));
      socket.onopen = () => listener.opened();
      socket.onmessage = ({ data }: MessageEvent<string>) => {
        waiting.push(data);
        if (document.hidden) deliver();
        else if (waiting.length === 1) requestAnimationFrame(deliver);
      };
      socket.onclose = () => {
        deliver();
        listener.closed();
      };
      return socket;
    },
  };
}

/** Text by media type. */
type Flavours = Readonly<Record<string, string>>;

export function fillClipboard(data: DataTransfer | null, flavours: Flavours): void {
  for (const [type, text] of Object.entries(flavours)) data?.setData(type, text);
}

/** Copy from outside a copy event. `navigator.clipboard` is withheld from pages on plain HTTP. */
export function copy(flavours: Flavours): boolean {
  let copied = false;
  const fill = (event: ClipboardEvent) => {
    event.preventDefault();
    event.stopPropagation();
    fillClipboard(event.clipboardData, flavours);
    copied = true;
  };
  window.addEventListener("copy", fill, true);
  document.execCommand("copy");
  window.removeEventListener("copy", fill, true);
  return copied;
}

export function download(name: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function chooseFiles(onChosen: (files: File[]) => void): void {
  const picker = document.createElement("input");
  picker.type = "file";
  picker.multiple = true;
  picker.onchange = () => onChosen([...(picker.files ?? [])]);
  picker.click();
}
