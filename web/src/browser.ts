/** The browser's storage, random ids, clipboard and files. */

import type { Storage } from "./sync/ports";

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
