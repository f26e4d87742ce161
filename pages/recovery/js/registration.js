import { onSubmit, say, showErrors, store } from "./kit.js";

onSubmit("#registration", (values, form) => {
  const errors = {
    email: !/^\S+@\S+\.\S+$/.test(values.email) && "Enter a complete email address.",
    seats: !/^[1-4]$/.test(values.seats) && "Book between 1 and 4 seats.",
  };
  if (showErrors(form, errors)) return;
  store.add("registrations", values);
  say("You are registered");
});
