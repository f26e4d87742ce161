// React libraries of one widget each.
import { OTPInput } from "input-otp";
import DateParts from "react-date-picker";
import "react-date-picker/dist/DatePicker.css";
import DatePicker from "react-datepicker";
import "react-datepicker/dist/react-datepicker.css";
import TimeParts from "react-time-picker";
import "react-time-picker/dist/TimePicker.css";
import { mount, under } from "./form.jsx";

const iso = (day) => day?.toLocaleDateString("sv");
const boxes = ({ slots }) => (
  <div style={{ display: "flex" }}>
    {slots.map((slot, index) => (
      <div key={index} style={{ width: 36, height: 36, border: "1px solid" }}>
        {slot.char}
      </div>
    ))}
  </div>
);

mount({
  Code: ["", under(({ value, set }) => <OTPInput maxLength={6} value={value} onChange={set} render={boxes} />)],
  Due: [
    null,
    under(({ value, set }) => <DatePicker selected={value} onChange={(day) => set(day)} dateFormat="dd/MM/yyyy" />),
    iso,
  ],
  Expiry: [null, under(({ value, set }) => <DateParts value={value} onChange={set} />), iso],
  Alarm: [null, under(({ value, set }) => <TimeParts value={value} onChange={set} />)],
});
