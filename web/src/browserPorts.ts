/** The browser's side of the sync code's ports. */

import { roomUrl, type RoomApi } from "./api";
import { newId, storage } from "./browser";
import type { Ports } from "./sync/ports";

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
