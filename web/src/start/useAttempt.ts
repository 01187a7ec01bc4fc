import { useState, type FormEvent } from "react";

import { messageOf } from "../api";

/** The state of a form that asks the server for something. */
export function useAttempt() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();

  function attempt(work: () => Promise<void>) {
    setBusy(true);
    setError(undefined);
    work()
      .catch((failure) => setError(messageOf(failure)))
      .finally(() => setBusy(false));
  }

  const onSubmit = (work: () => Promise<void>) => (event: FormEvent) => {
    event.preventDefault();
    attempt(work);
  };

  return { busy, error, attempt, onSubmit };
}
