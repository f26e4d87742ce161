import { $, on, recordOnSubmit } from "./kit.js";

const POSTAL_FIELDS = { "United States": ["zip", "ZIP code"], "United Kingdom": ["postcode", "Postcode"] };

on("#country", "change", ({ value }) => {
  const [name, text] = POSTAL_FIELDS[value];
  const field = $("#zip, #postcode");
  Object.assign(field.labels[0], { htmlFor: name, textContent: text });
  field.replaceWith(Object.assign(document.createElement("input"), { id: name, name }));
});
recordOnSubmit("#address", "addresses", "Address saved");
