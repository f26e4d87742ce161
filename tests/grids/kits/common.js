// `design` is set by the test: rows, and optionally pinned (the first column), action (a button in a last column),
// groups ({name: [columns]}), titles ({column: header}), paged (rows on a page) and remote (rows come from the server).
export const names = Object.keys(design.rows[0]);
export const rows = design.rows.map((row, id) => ({ ...row, id }));
export const root = document.getElementById("root");
export const titleOf = (name) => design.titles?.[name] ?? name;
export const isPinned = (name) => !!design.pinned && name === names[0];
export const load = (from, to) => fetch(`/rows?from=${from}&to=${to}`).then((answer) => answer.json());

export async function order(row) {
  const headers = { "Content-Type": "application/json" };
  await fetch("/orders", { method: "POST", headers, body: JSON.stringify({ part: row.Part }) });
  root.insertAdjacentHTML("afterend", "<p role=status>Order saved</p>");
}

export function button(row) {
  if (design.action === "field") return Object.assign(document.createElement("input"), { onchange: () => order(row) });
  return Object.assign(document.createElement("button"), { textContent: "Reorder", onclick: () => order(row) });
}

// The columns, with those of a group inside it.
export function columnsBy(column, group, action) {
  const groups = Object.entries(design.groups ?? {});
  const plain = names.filter((name) => !groups.some(([, members]) => members.includes(name)));
  const grouped = groups.flatMap(([name, members]) => group(name, members.map(column)));
  return [...plain.map(column), ...grouped, ...(design.action ? [action] : [])];
}
