import { recordOnSubmit } from "./kit.js";

recordOnSubmit("#settings", "settings", "Settings saved");
