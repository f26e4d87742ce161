import { MantineProvider, MultiSelect, NumberInput, PinInput, Select, Slider } from "@mantine/core";
import "@mantine/core/styles.css";
import { DateInput, DatePickerInput } from "@mantine/dates";
import "@mantine/dates/styles.css";
import { mount, PARTS, under } from "./form.jsx";

const labelled =
  (Widget, more) =>
  ({ label, value, set }) => <Widget label={label} value={value} onChange={(next) => set(next)} {...more} />;
const bare = (Widget, more) => under(({ value, set }) => <Widget value={value} onChange={set} {...more} />);
const iso = (day) => day?.toLocaleDateString("sv");

mount(
  {
    Volume: [10, bare(Slider, { max: 2000 })],
    Seats: [1, labelled(NumberInput, { max: 50 })],
    Code: ["", bare(PinInput, { length: 6 })],
    Due: [null, labelled(DatePickerInput), iso],
    Expiry: [null, labelled(DateInput), iso],
    Part: ["p150", labelled(Select, { data: PARTS })],
    Searched: [null, labelled(Select, { data: PARTS, searchable: true, limit: 20 })],
    Parts: [["p2"], labelled(MultiSelect, { data: PARTS, searchable: true })],
  },
  MantineProvider,
);
