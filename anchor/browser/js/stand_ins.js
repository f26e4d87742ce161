// What a person sees and uses in place of a field that a widget hides.

const TALLEST_WIDGET = 150;
const FILTERS = "input[role=combobox],input[aria-autocomplete=list]";

// A style sheet may give every element a border of no width.
const hasOutline = (box) => parseFloat(styleOf(box).borderBottomWidth) > 0 || styleOf(box).boxShadow.includes("inset");

// A drop-down may keep an invisible input for the keyboard, and show its value in the box around that.
function boxAround(field) {
  let box = null;
  for (let node = parentOf(field), depth = 0; node && depth < 4; node = parentOf(node), depth++) {
    const holdsMore = node.querySelector("label") || otherFieldsIn(node, field) || node.offsetHeight > TALLEST_WIDGET;
    if (holdsMore || node.matches(`${REGIONS},${CELLS},body`)) break;
    box = node;
    if (isShown(node) && node.offsetWidth > 40 && hasOutline(node)) break;
  }
  return box && isShown(box) ? box : null;
}

// The texts inside a drop-down's outline are its value or its placeholder, and not its label.
function outlineOf(field) {
  const box = field.matches(FILTERS) && !attr(field, "placeholder") && boxAround(field);
  return box && hasOutline(box) ? box : field;
}

// A drawn box may come with a hidden native twin, which only carries its value into the form.
const isTwin = (field) =>
  field.matches("input[aria-hidden=true]") &&
  !!field.previousElementSibling?.matches("[role=radio],[role=checkbox],[role=switch]");

// A drop-down with no role is known by what it repeats of the select: its options in a pop-up, or the chosen one.
function copyOfSelect(select) {
  const labels = [...select.options]
    .slice(0, 20)
    .map((option) => tidy(option.label))
    .filter(Boolean);
  const chosen = tidy(select.selectedOptions[0]?.label);
  const repeatsIt = (box) => {
    if (!box || !isShown(box) || box.offsetHeight > TALLEST_WIDGET || box.matches(`${REGIONS},${CELLS},body,label`))
      return false;
    if (box.querySelector("label[for]") || [...box.querySelectorAll("select")].some((other) => other !== select))
      return false;
    const parts = [...box.querySelectorAll(":not(select,option,optgroup)")].slice(0, 200);
    const floats = (part) =>
      holds(box, ancestor(part, (node) => styleOf(node).position === "absolute") ?? document.body);
    if (parts.filter((part) => labels.includes(ownText(part)) && floats(part)).length > 1) return true;
    return attr(box, "tabindex") === "0" && !!chosen && [box, ...parts].some((part) => ownText(part) === chosen);
  };
  return [select.nextElementSibling, select.previousElementSibling, select.parentElement].find(repeatsIt) ?? null;
}

// A styled widget hides the real field and shows something else in its place. Returns what a person uses.
const standInFor = remembered((field) => {
  if (!field.matches("select,textarea,input") && !field.editContext) return null;
  const drawn = askWidgets("standIn", field);
  if (drawn) return drawn;
  const role = roleOf(field);
  if (role === "button" || role === "file") return null;
  const unseen = !isShown(field) || (role !== "checkbox" && role !== "radio" && styleOf(field).opacity === "0");
  if (!unseen && !isClippedAway(field) && attr(field, "aria-hidden") !== "true") return null;
  const takesOnlyKeys = field.matches("input[aria-haspopup]") || (role === "textbox" && field.matches("label input"));
  if (field.matches(FILTERS) || (takesOnlyKeys && isRendered(field)))
    return boxAround(field);
  if (role === "checkbox" || role === "radio") {
    const label = labelOf(field);
    return label && isShown(label) ? label : null;
  }
  const wanted =
    field.localName === "select"
      ? `${DROP_DOWNS},a,button,input`
      : field.localName === "textarea"
        ? "[contenteditable=true]"
        : "input:not([type=checkbox],[type=radio])";
  const wrapper = field.localName === "select" && field.parentElement?.closest(DROP_DOWNS);
  // A select of bare keys only carries the value of a drop-down that has its own field.
  if (wrapper?.querySelector?.("input[role=combobox]") && field.length && !tidy(field.textContent)) return null;
  if (wrapper && isShown(wrapper)) return wrapper;
  for (const beside of [field.nextElementSibling, field.previousElementSibling]) {
    if (!beside || beside.matches("label") || (beside.matches("a,button") && !beside.matches(DROP_DOWNS))) continue;
    const inner = [beside, ...beside.querySelectorAll(wanted)].find((other) => other.matches(wanted) && isShown(other));
    if (inner && !attr(inner, "name") && (field.localName === "select" || !labelOf(inner))) return inner;
  }
  return field.localName === "select" ? copyOfSelect(field) : null;
});
