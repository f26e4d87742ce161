import { on, onSubmit, say, store } from "./kit.js";

on(".digits input", "input", (box) => box.value && box.nextElementSibling?.focus());
onSubmit("#code", (digits) => {
  const code = Object.values(digits).join("");
  store.add("codes", code);
  say(code === "4827" ? "Device verified" : "That code is wrong");
});
