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
  const facts = {
    type: editor.localName === "input" ? editor.type : "",
    readonly: !!editor.readOnly,
    origin: location.origin,
  };
  if (!editor.matches(FIELDS) || editor.localName === "select") return { ...facts, readonly: true };
  monitor()?.beginAction();
  editor.focus();
  if (editor.isContentEditable) getSelection().selectAllChildren(editor);
  else if (!PUNCTUATED.test(editor.type)) editor.select();
  const clues = `${attr(editor, "inputmode")} ${attr(editor, "placeholder")} ${editor.getAttributeNames()} ${editor.value || ""}`;
  return {
    ...facts,
    focused: holds(editor, focusedElement()) || (holds(focusedElement(), editor) && editor.isContentEditable),
    empty: !(editor.value ?? editor.textContent),
    masked: /numeric|decimal|\btel\b|mask|__|onkey/.test(clues),
  };
}

function announce(field) {
  for (const type of ["input", "change"])
    field.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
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
  options: [...(select.options || [])].map((option) => ({
    label: tidy(option.label),
    value: option.value,
    disabled: option.disabled,
  })),
});

function chooseOptions(select, indexes) {
  [...select.options].forEach((option, index) => (option.selected = indexes.includes(index)));
  announce(select);
  return readValue(select);
}

function kindOf(element) {
  const editor = editorOf(element);
  const isSearch = editor.type === "search" || !!ancestor(element, "search,[role=search]");
  return {
    native: element.localName === "select",
    typeable: editor.matches(FIELDS) && !editor.matches(`select,${BOXES}`) && !editor.readOnly && isShown(editor),
    suggests: !isSearch && !!ancestor(editor, "[role=combobox],[aria-autocomplete=list],[aria-autocomplete=both]"),
    suggestions: editor.list ? [...editor.list.options].map((option) => option.value) : null,
  };
}

const focusedField = () =>
  focusedElement()?.matches("input,textarea") && !focusedElement().readOnly ? idOf(focusedElement()) : 0;
