import { Component, type ReactNode } from "react";

import { Lobby } from "./start/Lobby";

/** Stands in for a page that could not be drawn, which React would leave blank. */
export class Boundary extends Component<{ children: ReactNode }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError() {
    return { hasFailed: true };
  }

  override render() {
    if (!this.state.hasFailed) return this.props.children;
    return (
      <Lobby>
        <section className="sheet-of-paper">
          <h1>This page ran into a problem</h1>
          <p role="alert">
            What was saved is safe. Unsaved edits wait in this browser, unless its storage is full,
            and are sent when you reload. A half-typed comment or form is lost.
          </p>
          <button className="primary" onClick={() => location.reload()}>
            Reload
          </button>
        </section>
      </Lobby>
    );
  }
}
