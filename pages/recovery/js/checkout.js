import { recordOnSubmit } from "./kit.js";

recordOnSubmit("#checkout", "orders", "Thank you for your order");
