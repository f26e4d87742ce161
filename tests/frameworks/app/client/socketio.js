import { io } from "socket.io-client";

import { showForm } from "./form.js";

const socket = io();

async function write(operation, name) {
  const { error } = await socket.emitWithAck(`member:${operation}`, { name });
  if (error) throw new Error(error);
}

// Socket.IO starts with long polling. The form waits for the upgrade, so that every save goes over the WebSocket.
socket.io.engine.once("upgrade", () => showForm({ list: () => socket.emitWithAck("member:list"), write }));
