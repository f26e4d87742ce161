// As form.jsx, for Vue. Each widget is [first value, component, its properties].
import { createApp, h, reactive } from "vue";
import { shown } from "./form.jsx";

export function vueForm(all) {
  const widgets = shown(all);
  const values = reactive(Object.fromEntries(widgets.map(([label, first]) => [label, first])));
  const field = ([label, , Widget, more]) =>
    h("div", { style: "margin: 16px" }, [
      more?.label ? null : h("div", label),
      h(Widget, { modelValue: values[label], "onUpdate:modelValue": (value) => (values[label] = value), ...more }),
    ]);
  return createApp(() => [...widgets.map(field), h("button", { onClick: () => post(values) }, "Save")]);
}
