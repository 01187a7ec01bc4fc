import type { ReactNode } from "react";

import type { Desk } from "../desk/desk";
import { Icon } from "../Icon";
import type { Document } from "../protocol";
import { offered, type MenuGroups } from "../room/Menu";
import { MenuButton } from "../room/MenuButton";

interface Props {
  desk: Desk;
  document: Document;
  /** Shown under its name. */
  facts: string;
  items: MenuGroups;
  children: ReactNode;
}

export function DocumentRow({ desk, document: { id, name }, facts, items, children }: Props) {
  const menu = offered(items, desk.joined.replica.isReadOnly);
  return (
    <li aria-current={desk.reading?.document === id}>
      <button className="row" onClick={() => desk.read({ document: id })}>
        <Icon name="document" />
        <span>
          <bdi>{name}</bdi>
          <small>{facts}</small>
        </span>
      </button>
      <MenuButton
        aria-label={`More for ${name}`}
        disabled={menu.flat().length === 0}
        items={() => menu}
      >
        <Icon name="more" />
      </MenuButton>
      {children}
    </li>
  );
}
