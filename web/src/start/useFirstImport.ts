import { useState } from "react";

import type { RoomApi } from "../api";
import { browserPorts } from "../browserPorts";
import type { Progress } from "../protocol";
import { Link } from "../sync/link";

interface UnderWay {
  title: string;
  sent: number;
  told: Progress | undefined;
}

/** Imports a file into a room that the page has not opened yet, listening there for progress. */
export function useFirstImport() {
  const [underWay, setUnderWay] = useState<UnderWay>();
  const note = (news: Partial<UnderWay>) => setUnderWay((was) => was && { ...was, ...news });

  async function start(api: RoomApi, token: string, file: File) {
    setUnderWay({ title: file.name, sent: 0, told: undefined });
    const link = new Link(browserPorts(api), {
      hello: () => ({ type: "hello", token }),
      received(frames) {
        for (const told of frames) if (told.type === "progress") note({ told });
      },
      lost: () => note({ told: undefined }),
    });
    link.wake();
    try {
      await api.upload(file, (sent) => note({ sent }));
    } finally {
      link.leave();
      setUnderWay(undefined);
    }
  }

  return { underWay, start };
}
