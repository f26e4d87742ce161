import { $, drawList, idOf, on, store } from "./kit.js";

const PRICES = { "Blue mug": 12, "Blue mug set": 40, Teapot: 35 };
const cart = { "Blue mug": 1, "Blue mug set": 1, Teapot: 2 };

function draw() {
  const lines = Object.entries(cart).map(([id, quantity]) => ({ id, quantity, price: `$${PRICES[id]}` }));
  drawList("tbody", "#line", lines);
  $("#total").textContent = `Total: $${lines.reduce((sum, { id, quantity }) => sum + PRICES[id] * quantity, 0)}`;
}

on(".less, .more", "click", (button) => {
  cart[idOf(button)] = Math.max(0, cart[idOf(button)] + (button.matches(".more") ? 1 : -1));
  store.write("cart", cart);
  draw();
});
draw();
