import { $, drawList, idOf, on, onSubmit, say, store, swap } from "./kit.js";

const DEALS = ["Alder Foods renewal", "Corvid Labs pilot", "Corvid Labs renewal", "Dunmore expansion"];

function list(query) {
  const found = DEALS.filter((name) => name.toLowerCase().includes(query.toLowerCase()));
  drawList("#deals", "#entry", found.map((id) => ({ id })));
}

on("#query", "input", ({ value }) => list(value));
on("#deals a", "click", (link) => {
  $("#deal-name").textContent = idOf(link);
  swap("#list", "#deal");
});
onSubmit("#deal", (values) => {
  store.add("updates", { deal: $("#deal-name").textContent, ...values });
  say("Deal updated");
});
list("");
