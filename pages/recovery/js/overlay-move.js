import { $, once, recordOnSubmit, replaceButton, showOverlay } from "./kit.js";

once("#title", "input", () => {
  $("#footer").append(replaceButton("#save", "save-profile", "Save"));
  showOverlay("#tour");
});
recordOnSubmit("#profile", "profiles", "Profile saved");
