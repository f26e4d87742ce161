// Entering values into native fields.

const PUNCTUATED = /^(date|time|datetime-local|month|week|color|range)$/;

function editorOf(element) {
  const seen = seenAs(element);
  return seen.matches(FIELDS) ? seen : findAll(FIELDS, seen).find(isShown) || seen;
}

// Focuses a field and selects what it holds, so that typing replaces it.
function beginTyping(element) {
  const editor = editorOf(element);
  const point = reach(element);
  if (point.problem) return point;
  const facts = { type: editor.localName === "input" ? editor.type : "", readonly: !!editor.readOnly, origin: location.origin };
  if (!editor.matches(FIELDS) || editor.localName === "select") return { ...facts, readonly: true };
  editor.focus();
  if (editor.isContentEditable) getSelection().selectAllChildren(editor);
  else if (!PUNCTUATED.test(editor.type)) editor.select();
  const clues = `${attr(editor, "inputmode")} ${attr(editor, "placeholder")} ${editor.getAttributeNames()} ${editor.value || ""}`;
  return {
    ...facts,
    focused: holds(editor, focusedElement()) || holds(focusedElement(), editor) && editor.isContentEditable,
    empty: !(editor.value ?? editor.textContent),
    masked: /numeric|decimal|\btel\b|mask|__|onkey/.test(clues),
    suggests: editor.matches("[role=combobox],[aria-autocomplete=list],[aria-autocomplete=both]"),
  };
}

function announce(field) {
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
}

// Date and range inputs take no typed text. Frameworks notice only the prototype's own setter.
function setValue(element, value) {
  const editor = editorOf(element);
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(editor, value);
  announce(editor);
}

const listOptions = (select) => ({
  native: select.localName === "select",
  dressed: !!standInFor(select),
  multiple: !!select.multiple,
  options: [...(select.options || [])].map((option) => ({ label: tidy(option.label), value: option.value, disabled: option.disabled })),
});

function chooseOptions(select, indexes) {
  [...select.options].forEach((option, index) => (option.selected = indexes.includes(index)));
  announce(select);
  return readValue(select);
}

// What can be picked now: a group's own boxes, or the entries of whatever list the control has opened.
function listChoices(element) {
  const listed = (elements) => [...new Set(elements)].filter((other) => isShown(seenAs(other))).map((other) => describe(other, roleOf(other) || "clickable", () => true));
  const own = findAll("input[type=radio],input[type=checkbox],[role=radio]", element);
  if (own.length) return listed(own);
  const seen = seenAs(element);
  const popups = [seen, ...[seen, editorOf(element)].flatMap((part) => [...referenced(part, "aria-controls"), ...referenced(part, "aria-owns")])];
  const ENTRIES = "[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem]";
  const everywhere = findAll(ENTRIES);
  for (const entries of [everywhere.filter((entry) => popups.some((popup) => holds(popup, entry))), everywhere.filter((entry) => !ancestor(entry, MENUS) || ancestor(entry, "[role=menu]"))]) {
    if (listed(entries).length) return listed(entries);
  }
  // With no roles to go by, the entries are the texts that have appeared since the list was asked to open.
  return listed(shownTexts().filter((part) => !shownBeforeList.has(part)));
}

let shownBeforeList = new WeakSet();
const hasOwnText = (element) => [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && tidy(node.data));
const shownTexts = () => findAll("body *").filter((part) => hasOwnText(part) && isShown(part)).map(wholeOf);

function beginList() {
  shownBeforeList = new WeakSet(shownTexts());
}

const focusedField = () => (focusedElement()?.matches("input,textarea") && !focusedElement().readOnly ? idOf(focusedElement()) : 0);
