import { useEffect } from "react";

import type { Desk } from "../desk/desk";
import { focusSheet } from "../grid/CellInput";
import { Icon } from "../Icon";
import { MenuButton } from "../room/MenuButton";
import { SHADINGS, type By } from "./shading";

const CHOICES = Object.entries(SHADINGS) as [By, string][];

export function ShadingButton({ desk: { shading } }: { desk: Desk }) {
  const item = (by: By | undefined, label: string) => ({
    label,
    run: () => {
      shading.choose(by);
      focusSheet();
    },
  });
  const items = [
    CHOICES.map(([by, name]) => item(by, `Colour by ${name.toLowerCase()}`)),
    shading.by ? [item(undefined, "The sheet's own colours")] : [],
  ];
  return (
    <MenuButton
      aria-label="Colour by"
      title="Colour by author, age, or typed against formula"
      items={() => items}
    >
      <Icon name="shade" />
    </MenuButton>
  );
}

export function Legend({ desk: { shading } }: { desk: Desk }) {
  useEffect(() => shading.keepUp());
  if (!shading.by) return null;
  return (
    <div className="shading-legend" role="group" aria-label="Legend">
      <b>{SHADINGS[shading.by]}</b>
      <ul>
        {shading.legend.map(({ name, token, strength }) => (
          <li key={name}>
            <i
              style={{
                background: `color-mix(in srgb, var(--${token}) ${strength * 100}%, var(--surface))`,
              }}
            />
            <bdi>{name}</bdi>
          </li>
        ))}
      </ul>
      {shading.by === "age" && <span role="alert">{shading.starts.error}</span>}
      <small>Only you see this</small>
      <button className="quiet" onClick={() => shading.choose(undefined)}>
        Turn off
      </button>
    </div>
  );
}
