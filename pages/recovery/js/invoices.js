import { $, drawList, idOf, on, say, store } from "./kit.js";

const PAGE_SIZE = 5;
const CUSTOMERS = ["Alder Foods", "Brightside", "Corvid Labs", "Dunmore"];
const INVOICES = [420, 95, 1310, 260, 780, 55, 640, 2150, 330, 905, 120, 470].map((amount, index) => ({
  id: `INV-${101 + index}`,
  customer: CUSTOMERS[index % CUSTOMERS.length],
  amount,
  state: index % 3 ? "Open" : "Paid",
}));
const view = { customer: "", state: "All", order: 0, page: 1 };

function draw() {
  const found = INVOICES.filter(({ customer }) => customer.toLowerCase().includes(view.customer.toLowerCase()))
    .filter(({ state }) => ["All", state].includes(view.state))
    .sort((first, second) => view.order * (first.amount - second.amount));
  const pages = Math.max(1, Math.ceil(found.length / PAGE_SIZE));
  drawList("tbody", "#invoice", found.slice((view.page - 1) * PAGE_SIZE, view.page * PAGE_SIZE));
  $("#position").textContent = `Page ${view.page} of ${pages}`;
  $("#previous").disabled = view.page === 1;
  $("#next").disabled = view.page === pages;
}

function change(changes) {
  store.write("view", Object.assign(view, { page: 1 }, changes));
  draw();
}

on("#customer", "input", ({ value }) => change({ customer: value }));
on("#state", "change", ({ value }) => change({ state: value }));
on("#by-amount", "click", (button) => {
  change({ order: view.order === 1 ? -1 : 1 });
  button.parentElement.ariaSort = view.order === 1 ? "ascending" : "descending";
});
on("#previous", "click", () => change({ page: view.page - 1 }));
on("#next", "click", () => change({ page: view.page + 1 }));
on(".flag", "click", (button) => {
  store.add("flagged", idOf(button));
  say(`${idOf(button)} flagged for review`);
});
draw();
