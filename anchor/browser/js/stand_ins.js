// What a person sees and uses in place of a field that a widget hides.

const TALLEST_WIDGET = 150;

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
  const box = field.matches("input[role=combobox]") && !attr(field, "placeholder") && boxAround(field);
  return box && hasOutline(box) ? box : field;
}

// A drawn box may come with a hidden native twin, which only carries its value into the form.
const isTwin = (field) =>
  field.matches("input[aria-hidden=true]") &&
  !!field.previousElementSibling?.matches("[role=radio],[role=checkbox],[role=switch]");

// A styled widget hides the real field and shows something else in its place. Returns what a person uses.
const standInFor = remembered((field) => {
  if (!field.matches("select,textarea,input") && !field.editContext) return null;
  const drawn = askWidgets("standIn", field);
  if (drawn) return drawn;
  const role = roleOf(field);
  if (role === "button" || role === "file") return null;
  const unseen = !isShown(field) || (role !== "checkbox" && role !== "radio" && styleOf(field).opacity === "0");
  if (!unseen && !isClippedAway(field) && attr(field, "aria-hidden") !== "true") return null;
  if (field.matches("input[role=combobox]") || (field.matches("input[aria-haspopup]") && isRendered(field)))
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
        : "input";
  const wrapper = field.localName === "select" && field.parentElement?.closest(DROP_DOWNS);
  if (wrapper && isShown(wrapper)) return wrapper;
  for (const beside of [field.nextElementSibling, field.previousElementSibling]) {
    if (!beside || beside.matches("label") || (beside.matches("a,button") && !beside.matches(DROP_DOWNS))) continue;
    const inner = [beside, ...beside.querySelectorAll(wanted)].find((other) => other.matches(wanted) && isShown(other));
    if (inner && !attr(inner, "name") && (field.localName === "select" || !labelOf(inner))) return inner;
  }
  return null;
});
