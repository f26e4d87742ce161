import { Calendar } from "primereact/calendar";
import { CascadeSelect } from "primereact/cascadeselect";
import { Dropdown } from "primereact/dropdown";
import { InputNumber } from "primereact/inputnumber";
import { InputOtp } from "primereact/inputotp";
import { MultiSelect } from "primereact/multiselect";
import "primereact/resources/themes/saga-blue/theme.css";
import { Slider } from "primereact/slider";
import { TreeSelect } from "primereact/treeselect";
import { mount, PARTS, PLACES, under } from "./form.jsx";

const wide = (Widget, more) =>
  under(({ value, set }) => (
    <Widget style={{ width: 300 }} value={value} onChange={(event) => set(event.value)} {...more} />
  ));
const keyed = (nodes) => nodes?.map((node) => ({ key: node.value, label: node.label, children: keyed(node.children) }));

mount({
  Volume: [10, wide(Slider, { max: 2000 })],
  Seats: [1, wide(InputNumber, { showButtons: true, max: 50 })],
  Code: ["", wide(InputOtp, { length: 6, style: {} })],
  Due: [null, wide(Calendar, { dateFormat: "dd/mm/yy" }), (day) => day?.toLocaleDateString("sv")],
  Part: ["p150", wide(Dropdown, { options: PARTS, virtualScrollerOptions: { itemSize: 38 } })],
  Searched: [null, wide(Dropdown, { options: PARTS, filter: true, virtualScrollerOptions: { itemSize: 38 } })],
  Parts: [["p2"], wide(MultiSelect, { options: PARTS, filter: true, display: "chip" })],
  Town: [
    null,
    wide(CascadeSelect, {
      options: PLACES,
      optionLabel: "label",
      optionGroupLabel: "label",
      optionGroupChildren: ["children", "children"],
      placeholder: "Choose",
    }),
    (town) => town?.value ?? town,
  ],
  Branch: [null, wide(TreeSelect, { options: keyed(PLACES) })],
});
