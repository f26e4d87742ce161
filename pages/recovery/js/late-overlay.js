import { $, onSubmit, say, showOverlay, store, swap } from "./kit.js";

let booking;

onSubmit("#details", (values) => {
  booking = values;
  $("#summary").textContent = `${booking.guests} guests, in the name of ${booking.name}`;
  swap("#details", "#booking");
  showOverlay("#promotion");
});
onSubmit("#booking", () => {
  store.add("bookings", booking);
  say("Table reserved");
});
