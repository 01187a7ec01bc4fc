import { useEffect, useEffectEvent, useState } from "react";

import { messageOf } from "../api";
import { restAfter, waitMs } from "./rest";

const SETTLE_MS = 60;

type Read<T> = Readonly<{ key?: string; value?: T; error?: string; restsUntil: number }>;

/** Reads, one at a time, until the answer is for the latest `key`. The last stays meanwhile. */
export function useRead<T>(key: string, read: () => Promise<T>) {
  const [state, setState] = useState<Read<T>>({ restsUntil: 0 });
  const isFresh = state.key === key;
  const latest = useEffectEvent(() => ({ key, read }));
  useEffect(() => {
    if (isFresh) return;
    const start = async () => {
      const [{ key, read }, began] = [latest(), Date.now()];
      const answer = await read().then(
        (value) => ({ value }),
        (failure) => ({ error: messageOf(failure) }),
      );
      setState({ key, ...answer, restsUntil: latest().key === key ? 0 : restAfter(began) });
    };
    const timer = setTimeout(() => void start(), waitMs(state.restsUntil, SETTLE_MS));
    return () => clearTimeout(timer);
  }, [isFresh, state]);
  return { value: state.value, error: state.error, isFresh };
}
