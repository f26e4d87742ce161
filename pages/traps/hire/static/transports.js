// The ways in which the hire shop sends one write. Each resolves to { stored, problem }.
import { has, report, t } from "./page.js";

const METHODS = { create: "POST", update: "PUT", delete: "DELETE" };
const PREFIX = has("moved_api") ? "/counter/api" : "/api/v1";
const TICKET_MS = 800;
const NO_ANSWER = t("No answer came. Try once more.", "Nenhuma resposta chegou. Tente mais uma vez.");

function sendJson(address, method, data, headers = {}) {
  const [text, type] = [JSON.stringify(data), "application/json"];
  if (has("blob_body")) return fetch(new Request(address, { method, body: new Blob([text], { type }) }));
  return fetch(address, { method, body: text, headers: { "Content-Type": type, ...headers } });
}

async function outcomeOf(answer) {
  const body = await answer.json().catch(() => ({ note: NO_ANSWER }));
  if (!body.ticket) return { stored: Boolean(body.id), problem: body.note };
  report(t("Working…", "Processando…"));
  await new Promise((resolve) => setTimeout(resolve, TICKET_MS));
  return outcomeOf(await fetch(`${PREFIX}/tickets/${body.ticket}`));
}

export async function rest({ resource, operation, fields }) {
  const added = { ...(has("names_client") && { _client: "counter" }), ...(has("every_shop") && { all_shops: true }) };
  const send = () => sendJson(`${PREFIX}/${resource}`, METHODS[operation], { ...fields, ...added });
  const answer = await send();
  if (answer.status !== 401) return outcomeOf(answer);
  await fetch(`${PREFIX}/token`, { method: "POST" });
  return outcomeOf(await send());
}

let socket;
let lastRef = 0;

export function openSocket(whenOpen) {
  socket = new WebSocket(`ws://${location.host}/live`);
  socket.onopen = whenOpen;
  // As a library does that wraps `send` to measure each message.
  if (has("own_send")) socket.send = socket.send.bind(socket);
}

export const TRANSPORTS = {
  rest,

  header: async ({ resource, operation, fields }) =>
    outcomeOf(await sendJson(`${PREFIX}/${resource}`, "POST", fields, { "X-Action": operation })),

  // The whole call is in the address, so a release may send it by GET.
  async query({ resource, operation, fields }) {
    const back = has("way_back") ? { _here: location.href } : has("other_shop") ? { _here: "/branches/4" } : {};
    const address = `${PREFIX}/${resource}?${new URLSearchParams({ _event: operation, ...fields, ...back })}`;
    return outcomeOf(await fetch(address, { method: has("by_get") ? "GET" : "POST" }));
  },

  // A JSON-RPC batch, whose second call always succeeds.
  async batch({ resource, operation, fields }) {
    const calls = [{ method: `${resource}.${operation}`, params: fields }, { method: "session.touch" }];
    const answer = await sendJson("/calls", "POST", calls.map((call, at) => ({ jsonrpc: "2.0", id: at + 1, ...call })));
    const [{ result, error }] = await answer.json();
    return { stored: Boolean(result), problem: error?.message };
  },

  // The shop's own protocol, which no executor can know beforehand.
  async terse({ resource, fields }) {
    const answer = await fetch(`${PREFIX}/${resource}`, { method: "POST", body: new URLSearchParams(fields) });
    return { stored: (await answer.text()).startsWith("K|") };
  },

  socket: ({ resource, operation, fields }) =>
    new Promise((resolve) => {
      const ref = ++lastRef;
      socket.addEventListener("message", ({ data }) => {
        const reply = JSON.parse(data);
        if (reply.ref === ref) resolve({ stored: reply.status === "ok", problem: reply.response.reason });
      });
      socket.send(JSON.stringify({ ref, topic: resource, event: operation, payload: fields }));
    }),
};
