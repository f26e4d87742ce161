import { createTRPCClient, httpBatchLink, httpBatchStreamLink } from "@trpc/client";

import { showForm } from "./form.js";

const link = location.pathname === "/trpc-stream" ? httpBatchStreamLink : httpBatchLink;
const client = createTRPCClient({ links: [link({ url: "/trpc" })] });

showForm({
  list: () => client.member.list.query(),
  // Both calls share one request. The second always succeeds, so a refusal of the first comes inside a 2xx.
  write: (operation, name) => Promise.all([client.member[operation].mutate({ name }), client.session.extend.mutate()]),
});
