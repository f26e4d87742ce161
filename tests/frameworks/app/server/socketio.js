import { Server } from "socket.io";

import { attempt, club, create, remove } from "./club.js";
import { shell } from "./http.js";

export function attachSocketIo(server) {
  new Server(server, { serveClient: false }).on("connection", (socket) => {
    socket.on("member:list", (acknowledge) => acknowledge(club.members));
    for (const [event, operation] of Object.entries({ "member:create": create, "member:remove": remove })) {
      socket.on(event, ({ name }, acknowledge) => {
        const outcome = attempt(operation, name);
        if (club.release.answer === "hang_up") socket.conn.close();
        else if (club.release.answer !== "silence") acknowledge(outcome);
      });
    }
  });
}

export const SOCKET_IO = { socketio: shell("socketio") };
