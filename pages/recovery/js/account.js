import { $, onSubmit, say, showErrors, store, swap } from "./kit.js";

const account = {};

onSubmit("#identity", (values) => {
  Object.assign(account, values);
  swap("#identity", "#team");
});
onSubmit("#team", (values) => {
  Object.assign(account, values);
  $("#summary").textContent = `${account.name}, ${account.company}`;
  swap("#team", "#review");
});
onSubmit("#review", ({ terms }, form) => {
  if (showErrors(form, { terms: !terms && "Accept the terms to continue." })) return;
  store.add("accounts", account);
  form.hidden = true;
  say("Your account is ready");
});
