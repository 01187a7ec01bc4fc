import "@glideapps/glide-data-grid/dist/index.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/start.css";
import "./styles/room.css";
import "./styles/grid.css";
import "./styles/formula.css";
import "./styles/looks.css";
import "./styles/panel.css";
import "./styles/evidence.css";
import "./styles/documents.css";
import "./styles/ties.css";
import "./styles/graph.css";
import "./styles/notebook.css";
import "./styles/agents.css";
import "./styles/data.css";
import "./styles/charts.css";
import "./styles/comments.css";
import "./styles/hosting.css";
import "./styles/past.css";
import "./styles/provenance.css";
import "./styles/copies.css";
import "./styles/review.css";
import "./styles/phone.css";

import { createRoot } from "react-dom/client";

import { App } from "./App";
import { Boundary } from "./Boundary";
import { passFromAddress } from "./passes";

// Opening a room's link while already in the room changes only the fragment.
window.addEventListener("hashchange", () => location.reload());

createRoot(document.getElementById("root")!, {
  onCaughtError: (error) => reportError(error),
}).render(
  <Boundary>
    <App arrivedWith={passFromAddress()} />
  </Boundary>,
);
