import { onSubmit, showErrors, store, swap } from "./kit.js";

onSubmit("#login", ({ email, password }, form) => {
  const known = email === "nora@harbor.example" && password === "tide-pool-42";
  if (showErrors(form, { password: !known && "The email or password is wrong." })) return;
  store.add("sessions", { email });
  swap("#login", "#inbox");
});
