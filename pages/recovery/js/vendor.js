import { $, onSubmit, say, showErrors, store, swap } from "./kit.js";

let application;

onSubmit("#application", (values, form) => {
  if (showErrors(form, { tax: !/^\d{9}$/.test(values.tax) && "A tax number has nine digits." })) return;
  application = values;
  $("#summary").textContent = Object.values(values).join(" · ");
  swap("#application", "#confirmation");
});
onSubmit("#confirmation", () => {
  store.add("applications", application);
  say("Application received");
});
