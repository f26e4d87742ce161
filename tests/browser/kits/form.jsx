// A form of the widgets that the address names, as in kit.html?kit=mui&show=Volume,Start. Save posts what they hold.
import { useState } from "react";
import { createRoot } from "react-dom/client";

const asked = new URLSearchParams(location.search).get("show").split(",");
export const shown = (widgets) => asked.map((label) => [label, ...widgets[label]]);

export const PARTS = Array.from({ length: 300 }, (_, index) => ({
  label: `Part ${index + 1}`,
  value: `p${index + 1}`,
}));
const place = (label, ...children) => ({ label, value: label.toLowerCase(), ...(children.length && { children }) });
export const PLACES = [
  place(
    "Spain",
    place("Galicia", place("Vigo"), { label: "Porto", value: "porto-es" }),
    place("Aragon", place("Huesca")),
  ),
  place("Portugal", place("North", place("Porto"), place("Braga")), place("Algarve", place("Faro"))),
];

// Each widget is [first value, draw, what is sent for its value].
export function mount(widgets, Wrapper = ({ children }) => children) {
  function Form() {
    const [values, setValues] = useState(Object.fromEntries(shown(widgets).map(([label, first]) => [label, first])));
    const sent = () => shown(widgets).map(([label, , , send = String]) => [label, send(values[label])]);
    return (
      <Wrapper>
        {shown(widgets).map(([label, , draw]) => (
          <div key={label} style={{ margin: 16 }}>
            {draw({ label, value: values[label], set: (value) => setValues((all) => ({ ...all, [label]: value })) })}
          </div>
        ))}
        <button onClick={() => post(sent())}>Save</button>
      </Wrapper>
    );
  }
  createRoot(document.getElementById("root")).render(<Form />);
}

// A widget whose only name is the text above it.
export const under = (draw) => (props) => (
  <>
    <div>{props.label}</div>
    {draw(props)}
  </>
);
