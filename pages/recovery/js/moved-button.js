import { $, fromTemplate, once, recordOnSubmit } from "./kit.js";

once("#price", "input", () => {
  Object.assign($("#save"), { type: "button", className: "faded" });
  $("#moved").hidden = false;
  document.body.append(fromTemplate("#bar"));
});
recordOnSubmit("#product", "prices", "Product saved");
