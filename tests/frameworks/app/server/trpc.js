import { TRPCError, initTRPC } from "@trpc/server";
import { createHTTPHandler } from "@trpc/server/adapters/standalone";

import { attempt, club, create, remove } from "./club.js";
import { shell } from "./http.js";

const { router, procedure } = initTRPC.create({ isDev: false });

const mutation = (operation) =>
  procedure
    .input((input) => input)
    .mutation(({ input }) => {
      const { member, error } = attempt(operation, input.name);
      if (error) throw new TRPCError({ code: "CONFLICT", message: error });
      return member;
    });

const routes = router({
  member: { list: procedure.query(() => club.members), create: mutation(create), remove: mutation(remove) },
  session: { extend: procedure.mutation(() => ({ minutes: 30 })) },
});

export const TRPC = {
  "trpc-batch": shell("trpc"),
  "trpc-stream": shell("trpc"),
  trpc: createHTTPHandler({ router: routes, basePath: "/trpc/" }),
};
