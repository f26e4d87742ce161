import { $, once, recordOnSubmit, showOverlay } from "./kit.js";

showOverlay("#banner");
once("#instructions", "input", () => $(".banner") ?? showOverlay("#banner"));
recordOnSubmit("#note", "notes", "Note saved");
