import { text } from "node:stream/consumers";

import { attempt, club, create, remove } from "./club.js";
import { escaped, moduleTag, send, sendPage } from "./http.js";

function panel({ thanks = "", error = "", name = "" } = {}) {
  const { operation, button } = club.release;
  return `<div id="panel">
<form hx-${operation === "remove" ? "delete" : "post"}="/htmx/members" hx-target="#panel" hx-swap="outerHTML">
  <label>Name <input name="name" value="${escaped(name)}" aria-invalid="${Boolean(error)}"></label>
  <button>${button}</button>
</form>
<p role="status">${thanks}</p><p role="alert">${error}</p>
<ul>${club.members.map((member) => `<li>${escaped(member)}</li>`).join("")}</ul></div>`;
}

async function htmx(request, response) {
  if (request.method === "GET") return sendPage(response, panel(), moduleTag("htmx"));
  // htmx puts the fields of a DELETE in the address.
  const name = new URLSearchParams(request.url.split("?")[1] ?? (await text(request))).get("name");
  const { error } = attempt(request.method === "DELETE" ? remove : create, name);
  if (!error) return send(response, "text/html", panel({ thanks: "The list was updated" }));
  // htmx does not swap in a 422, so applications refuse with a 200 if they want it to be seen.
  send(response, "text/html", panel({ error, name }), club.release.hides_refusal ? 422 : 200);
}

export const HTMX = { htmx };
