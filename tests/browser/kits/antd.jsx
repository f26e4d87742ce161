import { Cascader, DatePicker, Input, InputNumber, Select, Slider, TimePicker, TreeSelect } from "antd";
import { mount, PARTS, PLACES, under } from "./form.jsx";

const wide = (Widget, more) =>
  under(({ value, set }) => <Widget style={{ width: 300 }} value={value} onChange={(next) => set(next)} {...more} />);

mount({
  Volume: [10, wide(Slider, { max: 2000 })],
  Seats: [1, wide(InputNumber, { max: 50 })],
  Code: ["", wide(Input.OTP, { style: {} })],
  Due: [null, wide(DatePicker, { format: "DD/MM/YYYY" }), (day) => day?.format("YYYY-MM-DD")],
  Start: [
    null,
    wide(DatePicker, { showTime: true, format: "YYYY-MM-DD HH:mm" }),
    (day) => day?.format("YYYY-MM-DD HH:mm"),
  ],
  Alarm: [null, wide(TimePicker, { format: "HH:mm" }), (time) => time?.format("HH:mm")],
  Part: ["p150", wide(Select, { options: PARTS })],
  Searched: [null, wide(Select, { options: PARTS, showSearch: true, optionFilterProp: "label" })],
  Parts: [["p2"], wide(Select, { options: PARTS, mode: "multiple", optionFilterProp: "label" })],
  Town: [[], wide(Cascader, { options: PLACES }), (path) => path.at(-1)],
  Branch: [null, wide(TreeSelect, { treeData: PLACES })],
});
