import { $, on, recordOnSubmit } from "./kit.js";

for (const name of ["gift", "texts"]) {
  on(`#${name}`, "change", ({ checked }) => {
    Object.assign($(`#${name}-fields`), { hidden: !checked, disabled: !checked });
  });
}
recordOnSubmit("#delivery", "options", "Delivery options saved");
