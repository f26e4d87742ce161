import { $, drawList, idOf, on, recordOnSubmit } from "./kit.js";

const AIRPORTS = { PDX: "Portland (PDX)", OPO: "Porto (OPO)", POA: "Porto Alegre (POA)", LIS: "Lisbon (LIS)" };

function suggest(airports) {
  drawList("#airports", "#suggestion", airports.map(([id, name]) => ({ id, name })));
  $("#airports").hidden = airports.length === 0;
  $("#destination").ariaExpanded = airports.length > 0;
}

on("#destination", "input", ({ value }) => {
  $("#airport").value = "";
  suggest(Object.entries(AIRPORTS).filter(([, name]) => value && name.toLowerCase().includes(value.toLowerCase())));
});
on("[role=option]", "click", (option) => {
  $("#airport").value = idOf(option);
  $("#destination").value = option.textContent;
  suggest([]);
});
recordOnSubmit("#watch", "alerts", "Fare alert created");
