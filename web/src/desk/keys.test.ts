import { expect, test, vi } from "vitest";

import { chord } from "./keys";

test.each([
  ["MacIntel", "µ", "KeyM", true, "ctrl+alt+m"],
  ["MacIntel", "µ", "Semicolon", true, "ctrl+alt+m"],
  ["MacIntel", "≠", "Equal", false, "alt+="],
  ["MacIntel", "'", "Equal", false, "alt+'"],
  ["Win32", "µ", "KeyM", true, "ctrl+alt+µ"],
  ["Win32", "m", "KeyM", true, "ctrl+alt+m"],
])("on %s, Alt typing %s from %s (Ctrl: %s) is %s", (platform, key, code, ctrlKey, expected) => {
  vi.stubGlobal("navigator", { platform });
  const held = { ctrlKey, altKey: true, metaKey: false, shiftKey: false };
  expect(chord({ key, code, ...held })).toBe(expected);
});
