// One loopback server for every framework. It prints its port, and ends when its standard input closes.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

import { APOLLO } from "./apollo.js";
import { club, reset } from "./club.js";
import { HTMX } from "./htmx.js";
import { send, sendJson } from "./http.js";
import { REACT } from "./react.jsx";
import { SOCKET_IO, attachSocketIo } from "./socketio.js";
import { TRPC } from "./trpc.js";

async function control(request, response) {
  if (request.method === "PUT") reset(await json(request));
  sendJson(response, club);
}

async function script(request, response) {
  const delay = club.release.script_delay_ms;
  if (delay === null) return send(response, "text/plain", "Not found", 404);
  await sleep(delay);
  send(response, "text/javascript", await readFile(`${__dirname}/static/${request.url.split("/").pop()}`));
}

// By the first part of the path.
const ROUTES = { control, static: script, ...APOLLO, ...HTMX, ...REACT, ...SOCKET_IO, ...TRPC };

const server = createServer(async (request, response) => {
  const route = ROUTES[request.url.split(/[/?]/)[1]];
  try {
    await (route ? route(request, response) : send(response, "text/plain", "Not found", 404));
  } catch (error) {
    console.error(error);
    response.destroy();
  }
});
// Node closes an idle connection after 5 s, which could meet a request that is just leaving.
server.keepAliveTimeout = 0;
attachSocketIo(server);
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
process.stdin.on("end", () => process.exit()).resume();
