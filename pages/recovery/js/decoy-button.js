import { $, fromTemplate, on, once, recordOnSubmit, store } from "./kit.js";

once("#details", "input", () => $("#ticket").before(fromTemplate("#survey")));
on("#enrol", "click", () => store.add("panel", "enrolled"));
recordOnSubmit("#ticket", "tickets", "Request received");
