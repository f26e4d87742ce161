import { ElCascader, ElDatePicker, ElInputNumber, ElSelectV2, ElSlider, ElTreeSelect } from "element-plus";
import "element-plus/dist/index.css";
import { createApp, h, reactive } from "vue";
import { PARTS, PLACES, shown } from "./form.jsx";

const widgets = shown({
  Volume: [10, ElSlider, { max: 2000 }],
  Seats: [1, ElInputNumber, { max: 50 }],
  Due: [null, ElDatePicker, { format: "DD/MM/YYYY", valueFormat: "YYYY-MM-DD" }],
  Part: ["p150", ElSelectV2, { options: PARTS }],
  Searched: [null, ElSelectV2, { options: PARTS, filterable: true }],
  Parts: [["p2"], ElSelectV2, { options: PARTS, filterable: true, multiple: true }],
  Town: [null, ElCascader, { options: PLACES, props: { emitPath: false } }],
  Branch: [null, ElTreeSelect, { data: PLACES }],
});
const values = reactive(Object.fromEntries(widgets.map(([label, first]) => [label, first])));
const field = ([label, , Widget, more]) =>
  h("div", { style: "margin: 16px" }, [
    h("div", label),
    h(Widget, { modelValue: values[label], "onUpdate:modelValue": (value) => (values[label] = value), ...more }),
  ]);

createApp(() => [...widgets.map(field), h("button", { onClick: () => post(values) }, "Save")]).mount("#root");
