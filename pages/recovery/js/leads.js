import { onSubmit, say, showErrors, store } from "./kit.js";

const KNOWN = ["info@dunmore.example"];

onSubmit("#lead", (lead, form) => {
  const taken = [...KNOWN, ...store.read("leads", []).map(({ email }) => email)];
  if (showErrors(form, { email: taken.includes(lead.email) && "A lead with this email already exists." })) return;
  store.add("leads", lead);
  say("Lead created");
});
