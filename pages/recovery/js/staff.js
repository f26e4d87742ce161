import { $, all, on, recordOnSubmit } from "./kit.js";

on(".fold", "click", (chosen) => {
  for (const fold of all(".fold")) {
    const open = fold === chosen && fold.ariaExpanded === "false";
    fold.ariaExpanded = open;
    $(`#${fold.getAttribute("aria-controls")}`).hidden = !open;
  }
});
recordOnSubmit("#record", "records", "Record saved");
