import { $, on, onSubmit, say, store, swap } from "./kit.js";

let choice;

onSubmit("#choose", (values) => {
  choice = values;
  $("#summary").textContent = `${choice.plan} plan for ${choice.seats} people`;
  swap("#choose", "#review");
});
on("#back", "click", () => swap("#review", "#choose"));
onSubmit("#review", () => {
  store.add("subscriptions", choice);
  say("Subscription started");
});
