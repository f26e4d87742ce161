// What an element is, and what a person would call it.

const FIELDS = "input:not([type=hidden]),select,textarea,[contenteditable]:not([contenteditable=false])";
const ARIA_ROLES = {
  button: "button",
  link: "link",
  checkbox: "checkbox",
  switch: "checkbox",
  menuitemcheckbox: "checkbox",
  radio: "radio",
  menuitemradio: "radio",
  tab: "tab",
  menuitem: "menuitem",
  option: "option",
  treeitem: "option",
  textbox: "textbox",
  searchbox: "textbox",
  spinbutton: "textbox",
  slider: "textbox",
  combobox: "combobox",
  listbox: "combobox",
  radiogroup: "group",
};
const CONTROLS = `a,button,summary,[role=tablist] > li:not(:has(a,button,[role])),${FIELDS},${Object.keys(ARIA_ROLES).map((role) => `[role=${role}]`)}`;
const INPUT_ROLES = {
  submit: "button",
  button: "button",
  reset: "button",
  image: "button",
  checkbox: "checkbox",
  radio: "radio",
  file: "file",
};
const TAG_ROLES = { a: "link", button: "button", summary: "button", select: "combobox", textarea: "textbox" };
const HEADINGS = "h1,h2,h3,h4,h5,h6,legend,caption,summary,[role=heading]";
const UNSPOKEN = "script,style,noscript,template,select,textarea,datalist";
const ICON_FONT = /material-(icons|symbols)/;
const TOOLTIPS = [
  "title",
  "data-original-title",
  "data-bs-original-title",
  "data-bs-title",
  "data-tooltip",
  "data-tip",
  "data-tippy-content",
];
const LONGEST_NAME = 160;

// A list of tabs may name its own role, and not theirs.
const isBareTab = (element) =>
  element.localName === "li" && element.parentElement?.role === "tablist" && !element.querySelector(CONTROLS);

function roleOf(element) {
  if (element.localName === "input" && INPUT_ROLES[element.type]) return INPUT_ROLES[element.type];
  const declared = ARIA_ROLES[attr(element, "role")];
  if (declared) return declared;
  if (isBareTab(element)) return "tab";
  if (element.localName === "input") return element.list ? "combobox" : "textbox";
  if (attr(element, "aria-haspopup") === "listbox") return "combobox";
  if (TAG_ROLES[element.localName]) return TAG_ROLES[element.localName];
  return element.matches(FIELDS) ? "textbox" : "";
}

// `hiddenToo` names a control that is itself out of sight, so that it can be revealed.
function spokenText(node, hiddenToo, skip) {
  let text = "";
  for (const child of childrenOf(node)) {
    if (child.nodeType === Node.TEXT_NODE) text += child.data;
    if (child.nodeType !== Node.ELEMENT_NODE || child === skip || child.matches(UNSPOKEN)) continue;
    if (attr(child, "aria-hidden") === "true" || ICON_FONT.test(attr(child, "class"))) continue;
    if (!hiddenToo && !isRendered(child) && child.localName !== "title") continue;
    const own = attr(child, "aria-label") || attr(child, "alt");
    const inline = !own && child.localName !== "br" && /^(inline|contents)$/.test(styleOf(child).display);
    const inner = own && !child.matches(FIELDS) ? own : spokenText(child, hiddenToo, skip);
    text += inline ? inner : ` ${inner} `;
    if (text.length > 4 * LONGEST_NAME) break;
  }
  return text;
}

const textOf = (element, skip) =>
  element.firstElementChild || element.shadowRoot || element.localName === "slot"
    ? tidy(spokenText(element, !isRendered(element), skip))
    : tidy(element.textContent);

// `element.labels` walks the whole document on every call.
const labelsByTarget = remembered((root) => {
  const labels = new Map();
  for (const label of root.querySelectorAll("label[for]")) {
    if (label.htmlFor && !labels.has(label.htmlFor)) labels.set(label.htmlFor, label);
  }
  return labels;
});

function labelOf(element) {
  const pointing = labelsByTarget(element.getRootNode()).get(attr(element, "id"));
  if (pointing && isRendered(pointing)) return pointing;
  const wrapping = element.closest("label");
  return wrapping && (wrapping.control || element) === element ? wrapping : pointing || null;
}

// Inside its label, an invisible field shares a box with the value that is drawn for it.
const valueBoxIn = (label, field) =>
  roleOf(field).match(/textbox|combobox/) && field.parentElement !== label && holds(label, field) && styleOf(field).opacity === "0"
    ? field.parentElement
    : field;

const takesValue = (role) => ["textbox", "combobox", "group", "file"].includes(role);

const nameOf = remembered((element) => {
  const role = roleOf(element);
  const labelledBy = referenced(element, "aria-labelledby").filter(
    (label) => !takesValue(role) || !holds(element, label),
  );
  let name = labelledBy.map((label) => attr(label, "alt") || textOf(label)).join(" ") || attr(element, "aria-label");
  // A section of a date is labelled by itself and by its field, as in "month, Start".
  const isSection = attr(element, "role") === "spinbutton" && referenced(element, "aria-labelledby").includes(element);
  if (labelledBy.length && isSection) name = `${attr(element, "aria-label")} ${name}`;
  if (name && takesValue(role)) name = labelBesideValue(element, role, name) || name;
  if (!name && role !== "link") {
    const label = labelOf(element);
    name = label ? textOf(label, valueBoxIn(label, element)) || textOf(label, element) : "";
  }
  if (!name && element.localName === "input" && role === "button") name = element.value || element.alt || element.type;
  if (!name && !takesValue(role)) name = textOf(element);
  if (!hasLetters(name) && !takesValue(role)) {
    name =
      TOOLTIPS.map((tooltip) => attr(element, tooltip)).find(Boolean) ||
      element.querySelector("[title]")?.title ||
      [accessibleName(element)].find(hasLetters) ||
      name;
  }
  return tidy(name).slice(0, LONGEST_NAME);
});

// The words of `name` that a person sees beside the field, if it has more words than those.
function labelInName(field, role, name) {
  const label = labelOf(field);
  const seen = label ? textOf(label, field) : nearbyText(role === "combobox" ? (boxAround(field) ?? field) : field, role);
  return hasLetters(seen) && seen !== name && ` ${name.replace(/[.,:]/g, " ")} `.includes(` ${seen.replace(/[.,:]/g, " ").trim()} `) ? seen : "";
}

// A name such as "Selected Lisbon. City" changes with the value, so the field goes by its label.
function labelBesideValue(field, role, name) {
  if (role !== "combobox" || field.localName === "select" || !name.includes(" ")) return "";
  const value = field.value || tidy((field.localName === "input" ? boxAround(field) : field)?.innerText ?? "");
  const label = value && name.includes(value) ? labelInName(field, role, name) : "";
  return label.includes(value) ? "" : label;
}

// A label may end with a sentence of help, in an element of its own.
function withoutHelp(field, name) {
  const label = name.length > 30 && (referenced(field, "aria-labelledby")[0] || labelOf(field));
  const help =
    label &&
    elementsIn(label)
      .map((child) => textOf(child))
      .filter(Boolean)
      .pop();
  const start = help && /^\p{Lu}.* .* .*[.!]$/u.test(help) ? name.indexOf(help.slice(0, 20)) : -1;
  return start > 0 ? name.slice(0, start).trim() : "";
}

const isClippedAway = (field) =>
  [field, parentOf(field)].some((node) => node && /^rect\([01]px/.test(styleOf(node).clip));

// A widget may keep an unseen field of its own, which carries its value into the form.
const isAnotherField = (field, element) =>
  !holds(element, field) && isShown(field) && attr(field, "aria-hidden") !== "true" &&
  !(field.matches("select") && isClippedAway(field) && !labelOf(field));

const otherFieldsIn = (container, element) =>
  [...container.querySelectorAll(FIELDS)].some((field) => isAnotherField(field, element));

// A label that points at no field is for what follows it. Of a box and a list, such as its unit, it names the box.
function looseLabelOf(field) {
  for (let node = field, depth = 0; node && depth < 5; node = parentOf(node), depth++) {
    const others = [...node.querySelectorAll(FIELDS)].filter((other) => isAnotherField(other, field));
    if (others.length > 1 || (others.length && !(roleOf(field) === "textbox" && others[0].matches("select")))) return "";
    const label = node.previousElementSibling;
    if (!label?.matches("label") || label.control || label.querySelector(FIELDS) || !isRendered(label)) continue;
    return textOf(label, label.querySelector(CONTROLS)).slice(0, LONGEST_NAME);
  }
  return "";
}

// The text that a person reads as the label of a control that has none.
const nearbyText = (element, role) => textBefore(element, role) || (takesValue(role) ? looseLabelOf(element) : "");

function textBefore(element, role) {
  const usable = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return tidy(node.data);
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches(UNSPOKEN) || node.matches(CONTROLS)) return "";
    if (role === "button" && isClickable(node)) return "";
    if (node.matches("h1,h2") && attr(element, "placeholder")) return "";
    return node.querySelector(CONTROLS) || (isRendered(element) && !isRendered(node)) ? "" : textOf(node);
  };
  const sides = role === "checkbox" || role === "radio" ? ["nextSibling", "previousSibling"] : ["previousSibling"];
  for (let node = element, depth = 0; node && node !== document.body && depth < 5; node = parentOf(node), depth++) {
    // A placeholder says more about a field than text that is not right beside it.
    if (depth && (otherFieldsIn(node, element) || (depth > 1 && attr(element, "placeholder")))) break;
    for (const side of sides) {
      for (let sibling = node[side]; sibling; sibling = sibling[side]) {
        if (
          sibling.matches?.(FIELDS)
            ? isShown(sibling)
            : sibling.querySelector?.(FIELDS) && otherFieldsIn(sibling, element)
        )
          break;
        const text = usable(sibling);
        if (hasLetters(text)) return text.length <= 80 && (sides.length > 1 || !/\w{2}\.$/.test(text)) ? text : "";
      }
    }
  }
  return "";
}

function iconWords(element) {
  const words = [];
  for (const part of [element, ...element.querySelectorAll("i,svg,use,img,span")].slice(0, 6)) {
    const classes = attr(part, "class");
    if (ICON_FONT.test(classes)) words.push(part.textContent);
    words.push(...(classes.match(/(?<=\b(?:fa|bi|icon|glyphicon|mdi|lucide)-)[\w-]+|[\w-]{2,}(?=-icon\b)/g) || []));
    if (part === element) continue;
    const source = attr(part, "data-icon") || attr(part, "href") || attr(part, "xlink:href") || attr(part, "src");
    if (source && !source.startsWith("data:"))
      words.push(
        source
          .split(/[/#]/)
          .pop()
          .replace(/\.\w+$/, ""),
      );
    if (attr(part, "aria-hidden") === "true" && !part.firstElementChild) words.push(part.textContent);
  }
  return tidy([...new Set(words)].join(" ")).slice(0, 60);
}

// An icon with no words is still the same drawing after a redesign of everything around it.
function drawingOf(element) {
  const strokes = [...element.querySelectorAll("path,circle,rect,line,polyline")].slice(0, 8);
  const text = strokes.map((stroke) => attr(stroke, "d") || attr(stroke, "points") || stroke.localName).join();
  return text && (digestOf(text) >>> 0).toString(16);
}

// A header's heading speaks for what is around it. A section, or one of several cards, keeps its heading to itself.
function isHeader(block) {
  const heading = block.firstElementChild;
  if (!heading?.matches(HEADINGS) || block.querySelector(FIELDS) || isRecord(block)) return false;
  const siblings = elementsIn(block.parentNode);
  const holdsAField = (other) => other.matches(FIELDS) || other.querySelector(FIELDS);
  const followsAField = siblings.slice(0, siblings.indexOf(block)).some(holdsAField);
  if (heading.localName !== "h1" && (block.matches(REGIONS) || followsAField)) return false;
  const hasSuchAHeading = (other) => other !== block && other.firstElementChild?.localName === heading.localName;
  return block.localName === "header" || !siblings.some(hasSuchAHeading);
}

const ownHeading = remembered((container) => {
  if (container.matches("form,section,fieldset,dialog,nav,aside,[role]") && !container.matches(CONTROLS)) {
    const named =
      attr(container, "aria-label") || referenced(container, "aria-labelledby").map((label) => textOf(label))[0];
    if (named) return named;
  }
  let child = container.firstElementChild;
  for (let seen = 0; child && seen < 3; child = child.nextElementSibling, seen++) {
    if (child.matches(HEADINGS)) return textOf(child);
    if (isHeader(child)) return textOf(child.firstElementChild);
  }
  return "";
});

const sectionOf = remembered((element) => (element ? ownHeading(element) || sectionOf(parentOf(element)) : ""));
