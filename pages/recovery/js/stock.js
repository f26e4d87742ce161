import { $, drawList, fromTemplate, idOf, on, store } from "./kit.js";

const stock = { "Desk lamp": "14", "Floor lamp": "6", "Lamp shade": "31" };
const draw = () => drawList("tbody", "#line", Object.entries(stock).map(([id, units]) => ({ id, units })));

on(".edit", "click", (button) => {
  const id = idOf(button);
  draw();
  $(`[data-id="${id}"]`).replaceWith(fromTemplate("#editor", { id }));
  $("#units").value = stock[id];
});
on("#save", "click", (button) => {
  stock[idOf(button)] = $("#units").value;
  store.write("stock", stock);
  draw();
});
on("#cancel", "click", draw);
draw();
