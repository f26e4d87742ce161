// Entering values into fields.

// Each kind of widget that is more than a field adds itself here, from its own file. It gives what it needs of:
//   kind, is(element)  its name for Python, and whether a control is of this kind
//   standIn(field)     what a person sees in place of a hidden field
//   editor(element)    the node that takes the keyboard
//   read(element)      what it holds, for `readValue`
//   controls(fields)   further controls to list, as text boxes; name(element) says what one is called
//   clues(element)     what tells a text box from others like it, in place of what was observed
//   calls              what its Python module may call on a node
const WIDGETS = [];

function askWidgets(question, element) {
  for (const widget of WIDGETS) {
    const answer = widget[question]?.(element);
    if (answer) return answer;
  }
  return null;
}

const widgetOf = (element) => WIDGETS.find((widget) => widget.is?.(element));

// A tab in the background draws no frames.
const nextFrames = () =>
  new Promise((resolve) => {
    const timer = setTimeout(resolve, 200);
    requestAnimationFrame(() => requestAnimationFrame(() => (clearTimeout(timer), resolve())));
  });

// An editor gives itself a name such as "Editor content", so the text before it is a second name.
// Its own toolbar and line numbers come between, and are passed over.
function textBeforeEditor(seen) {
  const whole = ancestor(seen, "[role=application]");
  const beside = seen.previousElementSibling?.matches("[aria-hidden=true]") ? parentOf(seen) : seen;
  return nearbyText(whole && !otherFieldsIn(whole, seen) ? whole : beside, "textbox");
}

const PUNCTUATED = /^(date|time|datetime-local|month|week|color|range)$/;

function editorOf(element) {
  const seen = seenAs(element);
  return askWidgets("editor", element) || (seen.matches(FIELDS) ? seen : findAll(FIELDS, seen).find(isShown) || seen);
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
  const takesText = editor.matches(FIELDS) || editor.isContentEditable || editor.editContext;
  if (!takesText || editor.localName === "select") return { ...facts, readonly: true };
  monitor()?.beginAction();
  editor.focus();
  if (editor.isContentEditable) editor.ownerDocument.getSelection().selectAllChildren(editor);
  else if (!PUNCTUATED.test(editor.type)) editor.select?.();
  const focused = focusedElement().contentDocument?.activeElement ?? focusedElement();
  const clues = `${attr(editor, "inputmode")} ${attr(editor, "placeholder")} ${editor.getAttributeNames()} ${editor.value || ""}`;
  return {
    ...facts,
    focused: holds(editor, focused) || (holds(focused, editor) && editor.isContentEditable),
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
    widget: widgetOf(element)?.kind ?? "",
    language: languageOf(element),
    native: element.localName === "select",
    typeable: editor.matches(FIELDS) && !editor.matches(`select,${BOXES}`) && !editor.readOnly && isShown(editor),
    opens: editor.matches("[aria-haspopup],[aria-expanded]"),
    suggests: !isSearch && !!ancestor(editor, "[role=combobox],[aria-autocomplete=list],[aria-autocomplete=both]"),
    suggestions: editor.list ? [...editor.list.options].map((option) => option.value) : null,
  };
}

const focusedField = () =>
  focusedElement()?.matches("input,textarea") && !focusedElement().readOnly ? idOf(focusedElement()) : 0;
