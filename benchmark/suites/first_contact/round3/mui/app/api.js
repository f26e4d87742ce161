import { useEffect, useState } from "react";

// Gives a collection's rows and a function that changes them. Every call answers with all the rows.
export function useCollection(kind) {
  const [rows, setRows] = useState([]);
  async function send(method, id, fields) {
    const answer = await fetch(id ? `/api/${kind}/${id}` : `/api/${kind}`, {
      method,
      headers: { "Content-Type": "application/json" },
      body: fields && JSON.stringify(fields),
    });
    setRows(await answer.json());
  }
  useEffect(() => void send("GET"), [kind]);
  return [rows, send];
}
