import { $, all, on, onSubmit, say, store } from "./kit.js";

on("#share", "click", () => $("#sharing").showModal());
onSubmit("#invitation", () => $("#warning").showModal());
on("[data-closes]", "click", (button) => button.closest("dialog").close());
on("#proceed", "click", () => {
  store.add("guests", $("#guest").value);
  all("dialog").forEach((dialog) => dialog.close());
  say("Invitation sent");
});
