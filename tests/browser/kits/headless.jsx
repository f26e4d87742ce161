// Libraries that bring behaviour and little style: React Aria, Radix, react-select and CodeMirror 6.
import { javascript } from "@codemirror/lang-javascript";
import * as Select from "@radix-ui/react-select";
import * as Slider from "@radix-ui/react-slider";
import { EditorState } from "@codemirror/state";
import { basicSetup, EditorView } from "codemirror";
import {
  Button,
  DateField,
  DateInput,
  DateSegment,
  Group,
  Input,
  Label,
  NumberField,
  TimeField,
} from "react-aria-components";
import ReactSelect from "react-select";
import { mount, PARTS, under } from "./form.jsx";

const sectioned = (Field, more) => [
  null,
  ({ label, value, set }) => (
    <Field value={value} onChange={set} {...more}>
      <Label>{label}</Label>
      <DateInput>{(segment) => <DateSegment segment={segment} />}</DateInput>
    </Field>
  ),
  (moment) =>
    String(moment)
      .replace("T", " ")
      .replace(/(:\d\d):00$/, "$1"),
];

function startEditor(parent, doc, set) {
  const locked = EditorState.readOnly.of(location.search.endsWith("locked"));
  const listener = EditorView.updateListener.of((update) => update.docChanged && set(update.state.doc.toString()));
  if (parent && !parent.firstChild)
    new EditorView({ parent, doc, extensions: [basicSetup, javascript(), listener, locked] });
}

mount({
  Script: ["old(1);\nold(2);", under(({ value, set }) => <div ref={(parent) => startEditor(parent, value, set)} />)],
  Due: sectioned(DateField),
  Alarm: sectioned(TimeField),
  Start: sectioned(DateField, { granularity: "minute" }),
  Seats: [
    1,
    ({ label, value, set }) => (
      <NumberField value={value} onChange={set} maxValue={50}>
        <Label>{label}</Label>
        <Group>
          <Button slot="decrement">-</Button>
          <Input />
          <Button slot="increment">+</Button>
        </Group>
      </NumberField>
    ),
  ],
  Volume: [
    10,
    under(({ value, set }) => (
      <Slider.Root
        max={2000}
        step={5}
        value={[value]}
        onValueChange={([next]) => set(next)}
        style={{ position: "relative", display: "flex", height: 20 }}
      >
        <Slider.Track style={{ flexGrow: 1, background: "silver" }} />
        <Slider.Thumb style={{ display: "block", width: 20, height: 20, background: "navy" }} />
      </Slider.Root>
    )),
  ],
  Part: [
    "p150",
    under(({ value, set }) => (
      <form>
        <Select.Root name="part" value={value} onValueChange={set}>
          <Select.Trigger>
            <Select.Value />
          </Select.Trigger>
          <Select.Portal>
            <Select.Content position="popper" style={{ background: "white", maxHeight: 200 }}>
              <Select.Viewport>
                {PARTS.map((part) => (
                  <Select.Item key={part.value} value={part.value}>
                    <Select.ItemText>{part.label}</Select.ItemText>
                  </Select.Item>
                ))}
              </Select.Viewport>
            </Select.Content>
          </Select.Portal>
        </Select.Root>
      </form>
    )),
  ],
  Searched: [
    null,
    under(({ value, set }) => <ReactSelect options={PARTS} value={value} onChange={set} />),
    (part) => part?.value,
  ],
  Parts: [
    [PARTS[1]],
    under(({ value, set }) => <ReactSelect isMulti options={PARTS} value={value} onChange={set} />),
    (parts) => parts.map((part) => part.value).join(),
  ],
});
