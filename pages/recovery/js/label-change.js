import { on, once, recordOnSubmit, replaceButton, say } from "./kit.js";

once("#card", "input", () => replaceButton("#pay", "complete-payment", "Complete payment"));
on("#postpone", "click", () => say("We will remind you next week"));
recordOnSubmit("#payment", "payments", "Payment received");
