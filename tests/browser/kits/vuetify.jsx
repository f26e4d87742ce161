import { createVuetify } from "vuetify";
import { VAutocomplete, VNumberInput, VOtpInput, VSelect, VSlider } from "vuetify/components";
import { aliases, mdi } from "vuetify/iconsets/mdi-svg";
import "vuetify/styles";
import { PARTS } from "./form.jsx";
import { vueForm } from "./vue_form.jsx";

const list = { items: PARTS, itemTitle: "label" };

vueForm({
  Volume: [10, VSlider, { label: "Volume", max: 2000, step: 5 }],
  Seats: [1, VNumberInput, { label: "Seats", max: 50 }],
  Code: ["", VOtpInput],
  Part: ["p150", VSelect, { label: "Part", ...list }],
  Searched: [null, VAutocomplete, { label: "Searched", ...list }],
  Parts: [["p2"], VAutocomplete, { label: "Parts", multiple: true, chips: true, ...list }],
})
  .use(createVuetify({ icons: { aliases, sets: { mdi } } }))
  .mount("#root");
