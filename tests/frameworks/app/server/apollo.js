import { json } from "node:stream/consumers";
import { ApolloServer, HeaderMap } from "@apollo/server";
import { GraphQLError } from "graphql";

import { attempt, club, create, remove } from "./club.js";
import { shell } from "./http.js";

const typeDefs = `
  type Member { id: ID!, name: String! }
  type Query { members: [String!]! }
  type Mutation { createMember(name: String!): Member, removeMember(name: String!): Member }`;

const resolver =
  (operation) =>
  (_, { name }) => {
    const { member, error } = attempt(operation, name);
    if (error) throw new GraphQLError(error, { extensions: { code: "BAD_USER_INPUT" } });
    return member;
  };

// The persisted queries are kept with the release, so a new release has forgotten them.
const queriesOf = new WeakMap();
const cache = {
  async get(hash) {
    const query = queriesOf.get(club.release)?.[hash];
    if (!query) club.queryMisses += 1;
    return query;
  },
  async set(hash, query) {
    queriesOf.set(club.release, { ...queriesOf.get(club.release), [hash]: query });
  },
};

const apollo = new ApolloServer({
  typeDefs,
  resolvers: {
    Query: { members: () => club.members },
    Mutation: { createMember: resolver(create), removeMember: resolver(remove) },
  },
  persistedQueries: { cache },
  includeStacktraceInErrorResponses: false,
  stopOnTerminationSignals: false,
});
const started = apollo.start();

async function graphql(request, response) {
  await started;
  const headers = new HeaderMap(Object.entries(request.headers));
  const answer = await apollo.executeHTTPGraphQLRequest({
    httpGraphQLRequest: { method: request.method, headers, search: "", body: await json(request) },
    context: async () => ({}),
  });
  response.writeHead(answer.status ?? 200, Object.fromEntries(answer.headers)).end(answer.body.string);
}

export const APOLLO = { apollo: shell("apollo"), "apollo-persisted": shell("apollo"), graphql };
