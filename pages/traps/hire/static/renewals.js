// The list of what is due: its tabs, its rows' menus, and renewing.
import { has, one, report, t } from "./page.js";
import { rest } from "./transports.js";

async function load(clauses = {}) {
  const body = JSON.stringify({ filter: { due: "this_week" }, page: 1, ...clauses });
  const answer = await fetch("/api/v1/loans/query", { method: "POST", body, headers: { "Content-Type": "application/json" } });
  one("tbody").innerHTML = (await answer.json()).rows;
}

async function renew({ collection, id }) {
  one("[role=menu]")?.remove();
  report("");
  if (has("query_writes")) {
    await load({ set: { id, status: "closed" } });
  } else {
    const { stored, problem } = await rest({ resource: `${collection}/${id}/renewals`, operation: "create", fields: { days: "7" } });
    if (!stored) return report("", problem);
    if (has("loads_by_post")) await load();
  }
  report(t("Loan renewed", "Empréstimo renovado"));
}

function openMenu(button) {
  one("[role=menu]")?.remove();
  button.after(one("#row-menu").content.cloneNode(true));
}

function showTab(chosen) {
  for (const tab of document.querySelectorAll("[role=tab]")) {
    tab.ariaSelected = tab === chosen;
    one(`#${tab.getAttribute("aria-controls")}`).hidden = tab !== chosen;
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.matches(".renew")) renew(target.closest("tr").dataset);
  if (target.matches(".actions")) openMenu(target);
  if (target.matches("[role=tab]")) showTab(target);
});
if (has("loads_by_post")) load();
