const REST_TO_READ = 2;

/**
 * When to read again, if a read that began then was out of date by the time it ended. In a room that
 * never stops changing, a costly one would otherwise keep the server busy.
 */
export const restAfter = (began: number) => Date.now() + REST_TO_READ * (Date.now() - began);

export const waitMs = (until: number, leastMs: number) => Math.max(until - Date.now(), leastMs);
