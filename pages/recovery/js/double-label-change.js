import { $, once, onSubmit, replaceButton, say, store } from "./kit.js";

once("#purpose", "input", () => replaceButton("#main", "proceed", "Proceed"));
once("#amount", "input", () => replaceButton("#proceed, #main", "send", "Send for approval"));
onSubmit("#expense", (values) => {
  if ($("#costs").hidden) {
    $("#costs").hidden = false;
    $("#proceed, #main").textContent = "Submit report";
    return;
  }
  store.add("expenses", values);
  say("Report submitted");
});
