import { onSubmit, say, store } from "./kit.js";

onSubmit("#preferences", (values) => {
  store.write("preferences", values);
  say("Preferences saved");
});
