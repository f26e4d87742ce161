import { club } from "./club.js";

export const escaped = (text) => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

export function send(response, type, body, status = 200) {
  response.writeHead(status, { "Content-Type": `${type}; charset=utf-8` }).end(body);
}

export const sendJson = (response, data, status) => send(response, "application/json", JSON.stringify(data), status);

export function sendPage(response, body, script) {
  const html = `<!doctype html><html lang="en"><title>Rowing club</title><link rel="icon" href="data:,">
<main><h1>Members</h1>${body}</main>
<script>window.release = ${JSON.stringify(club.release)}</script>${script}</html>`;
  send(response, "text/html", html);
}

export const moduleTag = (name) => `<script type="module" src="/static/${name}.js"></script>`;

// A page that its script draws.
export const shell = (name) => (request, response) => sendPage(response, '<div id="app"></div>', moduleTag(name));
