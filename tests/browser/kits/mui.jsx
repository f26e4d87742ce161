import Autocomplete from "@mui/material/Autocomplete";
import MenuItem from "@mui/material/MenuItem";
import Select from "@mui/material/Select";
import Slider from "@mui/material/Slider";
import TextField from "@mui/material/TextField";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { DatePicker } from "@mui/x-date-pickers/DatePicker";
import { DateTimeField } from "@mui/x-date-pickers/DateTimeField";
import { LocalizationProvider } from "@mui/x-date-pickers/LocalizationProvider";
import { TimeField } from "@mui/x-date-pickers/TimeField";
import dayjs from "dayjs";
import { mount, PARTS, under } from "./form.jsx";

const dated = (Field, format, more) => [
  more?.first ?? null,
  ({ label, value, set }) => <Field label={label} value={value} onChange={set} {...more} />,
  (moment) => moment?.format(format),
];

mount(
  {
    Volume: [
      10,
      under(({ value, set }) => <Slider step={5} max={2000} value={value} onChange={(_, next) => set(next)} />),
    ],
    Due: dated(DatePicker, "YYYY-MM-DD", { format: "DD MMMM YYYY", first: dayjs("2030-02-10") }),
    Expiry: dated(DatePicker, "YYYY-MM-DD", { enableAccessibleFieldDOMStructure: false }),
    Alarm: dated(TimeField, "HH:mm"),
    Start: dated(DateTimeField, "YYYY-MM-DD HH:mm"),
    Part: [
      "p150",
      under(({ value, set }) => (
        <Select value={value} onChange={(event) => set(event.target.value)}>
          {PARTS.map((part) => (
            <MenuItem key={part.value} value={part.value}>
              {part.label}
            </MenuItem>
          ))}
        </Select>
      )),
    ],
    Searched: [
      null,
      ({ label, value, set }) => (
        <Autocomplete
          options={PARTS}
          value={value}
          onChange={(_, next) => set(next)}
          renderInput={(field) => <TextField {...field} label={label} />}
        />
      ),
      (part) => part?.value,
    ],
  },
  ({ children }) => <LocalizationProvider dateAdapter={AdapterDayjs}>{children}</LocalizationProvider>,
);
