// The ways in which a page can send one write. Each resolves to the answer's status and text.

async function post(address, body, headers = {}) {
  const response = await fetch(address, { method: "POST", body, headers });
  return { status: response.status, text: await response.text() };
}

const postJson = (address, body) => post(address, JSON.stringify(body), { "Content-Type": "application/json" });

export const TRANSPORTS = {
  fetch: ({ collection, record, operation, fields }) =>
    post(`/api/${collection}/${record}/${operation}`, new URLSearchParams(fields)),

  xhr: ({ record, operation, fields }) =>
    new Promise((resolve, reject) => {
      const request = new XMLHttpRequest();
      request.open("POST", `/ajax?action=${operation}&id=${record}`);
      request.onload = () => resolve({ status: request.status, text: request.responseText });
      request.onerror = request.onabort = reject;
      request.send(new URLSearchParams(fields));
    }),

  json: ({ record, operation, fields }) => postJson("/rpc", { method: operation, id: record, params: fields }),

  graphql({ record, operation, fields }) {
    const name = operation.replace(/(?:^|-)(.)/g, (_, letter) => letter.toUpperCase());
    const query = `mutation ${name}($id: ID!, $input: Fields) { result: run${name}(id: $id, input: $input) { id } }`;
    return postJson("/graphql", { operationName: name, query, variables: { id: record, input: fields } });
  },

  signed: ({ token }) => postJson("/actions", { token }),
};
