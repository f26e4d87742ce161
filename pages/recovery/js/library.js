import { $, drawList, idOf, on, onSubmit, say, store } from "./kit.js";

const SEARCH_MS = 1200;
const BOOKS = ["A Map of Tides", "Tides and Harbours", "The Salt Road", "Winter Orchards"];

onSubmit("#search", ({ query }) => {
  $("#results").ariaBusy = true;
  $("#progress").textContent = "Searching…";
  setTimeout(() => {
    const found = BOOKS.filter((title) => title.toLowerCase().includes(query.toLowerCase()));
    drawList("#results", "#book", found.map((id) => ({ id })));
    $("#results").ariaBusy = false;
    $("#progress").textContent = `${found.length} books found`;
  }, SEARCH_MS);
});
on(".reserve", "click", (button) => {
  store.add("reservations", idOf(button));
  say(`Reserved ${idOf(button)}`);
});
