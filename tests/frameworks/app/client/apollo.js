import { ApolloClient, HttpLink, InMemoryCache, gql } from "@apollo/client";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";

import { showForm } from "./form.js";

const MEMBERS = gql("query Members { members }");
const MUTATIONS = {
  create: gql("mutation CreateMember($name: String!) { createMember(name: $name) { id name } }"),
  remove: gql("mutation RemoveMember($name: String!) { removeMember(name: $name) { id name } }"),
};

async function sha256(text) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

const http = new HttpLink({ uri: "/graphql" });
const link = location.pathname === "/apollo-persisted" ? new PersistedQueryLink({ sha256 }).concat(http) : http;
const client = new ApolloClient({ link, cache: new InMemoryCache(), devtools: { enabled: false } });

showForm({
  list: async () => (await client.query({ query: MEMBERS, fetchPolicy: "network-only" })).data.members,
  write: (operation, name) => client.mutate({ mutation: MUTATIONS[operation], variables: { name } }),
});
