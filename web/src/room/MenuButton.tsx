import { useState, type ComponentProps } from "react";

import { below, Menu, type MenuAt, type MenuGroups } from "./Menu";

type Props = ComponentProps<"button"> & { items: () => MenuGroups };

/** A button with a menu below it. */
export function MenuButton({ items, ...button }: Props) {
  const [at, setAt] = useState<MenuAt>();
  return (
    <>
      <button
        className="quiet"
        aria-haspopup="menu"
        onClick={({ currentTarget }) => setAt(below(currentTarget))}
        {...button}
      />
      {at && <Menu at={at} items={items()} onClose={() => setAt(undefined)} />}
    </>
  );
}
