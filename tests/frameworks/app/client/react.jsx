import { hydrateRoot } from "react-dom/client";

import { Members } from "./members.jsx";

hydrateRoot(document.querySelector("#app"), <Members release={window.release} initial={window.members} />);
