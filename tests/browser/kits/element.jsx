import { ElCascader, ElDatePicker, ElInputNumber, ElSelectV2, ElSlider, ElTreeSelect } from "element-plus";
import "element-plus/dist/index.css";
import { PARTS, PLACES } from "./form.jsx";
import { vueForm } from "./vue_form.jsx";

vueForm({
  Volume: [10, ElSlider, { max: 2000 }],
  Seats: [1, ElInputNumber, { max: 50 }],
  Due: [null, ElDatePicker, { format: "DD/MM/YYYY", valueFormat: "YYYY-MM-DD" }],
  Part: ["p150", ElSelectV2, { options: PARTS }],
  Searched: [null, ElSelectV2, { options: PARTS, filterable: true }],
  Parts: [["p2"], ElSelectV2, { options: PARTS, filterable: true, multiple: true }],
  Town: [null, ElCascader, { options: PLACES, props: { emitPath: false } }],
  Branch: [null, ElTreeSelect, { data: PLACES }],
}).mount("#root");
