import { json } from "node:stream/consumers";
import { renderToString } from "react-dom/server";

import { Members } from "../client/members.jsx";
import { attempt, club, create, remove } from "./club.js";
import { sendJson, sendPage } from "./http.js";

// Fetched after the load event, as an island or a lazy chunk is, so waiting for that event is not enough.
const HYDRATE = `<script>addEventListener("load", () => import("/static/react.js"))</script>`;

function page(request, response) {
  const html = renderToString(<Members release={club.release} initial={club.members} />);
  sendPage(response, `<div id="app">${html}</div><script>window.members = ${JSON.stringify(club.members)}</script>`, HYDRATE);
}

async function api(request, response) {
  const [operation, status] = request.method === "DELETE" ? [remove, 200] : [create, 201];
  const { member, error } = attempt(operation, (await json(request)).name);
  sendJson(response, member ?? { error }, error ? 422 : status);
}

export const REACT = { react: page, api };
