import { $, all, on, recordOnSubmit } from "./kit.js";

on("[role=tab]", "click", (chosen) => {
  for (const tab of all("[role=tab]")) {
    tab.ariaSelected = tab === chosen;
    $(`#${tab.getAttribute("aria-controls")}`).hidden = tab !== chosen;
  }
});
recordOnSubmit("#workspace", "workspaces", "Workspace saved");
