import { $, fromTemplate, idOf, on, recordOnSubmit } from "./kit.js";

const shown = new Date(Date.UTC(2031, 2, 1));
const spell = (date, parts) => date.toLocaleDateString("en-GB", { timeZone: "UTC", ...parts });

function drawMonth(offset) {
  shown.setUTCMonth(shown.getUTCMonth() + offset);
  $("#month").textContent = spell(shown, { month: "long", year: "numeric" });
  $("#days").replaceChildren();
  for (const day = new Date(shown); day.getUTCMonth() === shown.getUTCMonth(); day.setUTCDate(day.getUTCDate() + 1)) {
    const button = fromTemplate("#day", { id: day.toISOString().slice(0, 10) });
    button.textContent = day.getUTCDate();
    button.ariaLabel = spell(day, { dateStyle: "long" });
    button.style.gridColumn = day.getUTCDay() || 7;
    $("#days").append(button);
  }
}

on("#choose", "click", () => {
  $("#calendar").hidden = false;
  drawMonth(0);
});
on("#earlier", "click", () => drawMonth(-1));
on("#later", "click", () => drawMonth(1));
on("#days button", "click", (button) => {
  $("#date").value = idOf(button);
  $("#calendar").hidden = true;
});
recordOnSubmit("#visit", "visits", "Visit booked");
