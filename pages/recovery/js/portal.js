import { $, store } from "./kit.js";

const { name, currency } = store.read("preferences", { name: "colleague", currency: "USD" });
$("#greeting").textContent = `Hello, ${name}`;
$("#budget").textContent = `Budgets are shown in ${currency}`;
