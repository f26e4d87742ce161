// Code editors draw their own text, and only the lines in view. The clipboard's events carry all of it, exactly.

const MONOSPACE = /mono|courier|consolas|menlo/i;
const filledEditors = new WeakSet();

// Many take the keyboard in a field that nobody sees, which follows the cursor.
function catchesKeys(field) {
  if (field.editContext) return true;
  if (field.localName !== "textarea" || attr(field, "aria-hidden") === "true" || !isRendered(field)) return false;
  const { position, opacity, color } = styleOf(field);
  return position === "absolute" && (!isShown(field) || opacity === "0" || color === "rgba(0, 0, 0, 0)");
}

// The box in which such a field's text is drawn.
function surfaceOf(field) {
  for (let node = parentOf(field), depth = 0; node && depth < 3; node = parentOf(node), depth++) {
    const { position, overflow } = styleOf(node);
    if (node.querySelector("label[for]") || node.matches("form,body")) break;
    if (position !== "static" && overflow === "hidden" && node.offsetWidth > 40) return node;
  }
  return null;
}

// The field itself, or that of the editor which has taken a hidden textarea's place.
const keyCatcherOf = remembered((field) => {
  if (catchesKeys(field)) return surfaceOf(field) && field;
  if (field.localName !== "textarea" || isRendered(field)) return null;
  // The editor's toolbar may stand between them.
  const next = field.nextElementSibling;
  const afterTools = next && !next.matches(`${FIELDS},label`) && !next.querySelector(`${FIELDS},label`) && next.nextElementSibling;
  const beside = [next, field.previousElementSibling, afterTools].filter(Boolean);
  const inner = beside.flatMap((box) => [...box.querySelectorAll("textarea,[role=textbox]")]).find(catchesKeys);
  return inner && !attr(inner, "name") && surfaceOf(inner) ? inner : null;
});

function isCodeEditor(element) {
  if (keyCatcherOf(element)) return true;
  const editor = editorOf(element);
  return (
    editor.isContentEditable &&
    MONOSPACE.test(styleOf(editor).fontFamily) &&
    /^(pre|break)/.test(styleOf(editor).whiteSpace)
  );
}

// The event has a clipboard of its own, so the user's is left alone.
function clipboardEvent(editor, type, text) {
  const clipboardData = new DataTransfer();
  if (text !== undefined) clipboardData.setData("text/plain", text);
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
  editor.dispatchEvent(event);
  return { isHandled: event.defaultPrevented, text: clipboardData.getData("text/plain") };
}

function sendKey(editor, key, code, keyCode, withCommand = false) {
  const command = /Mac/.test(navigator.platform) ? "metaKey" : "ctrlKey";
  const given = {
    key,
    code,
    keyCode,
    which: keyCode,
    [command]: withCommand,
    bubbles: true,
    cancelable: true,
    composed: true,
  };
  const isHandled = !editor.dispatchEvent(new KeyboardEvent("keydown", given));
  editor.dispatchEvent(new KeyboardEvent("keyup", given));
  return isHandled;
}

// Selects all, copies, and leaves the cursor at the end. Null if the editor has no keys of its own for that.
function copyAll(editor) {
  const focused = focusedElement();
  editor.focus({ preventScroll: true });
  let text = null;
  if (sendKey(editor, "a", "KeyA", 65, true)) {
    const copied = clipboardEvent(editor, "copy");
    // An editor may leave the copying to the browser, and put the text into its field for that.
    text = copied.isHandled ? copied.text : (editor.value ?? "");
    sendKey(editor, "ArrowRight", "ArrowRight", 39);
  }
  if (focused !== editor) (editor.blur(), focused?.focus({ preventScroll: true }));
  // With nothing to select, an editor copies the empty line that the cursor is in.
  return text && text.replace(/\r\n/g, "\n").replace(/^\n$/, "");
}

function readCode(element) {
  const editor = editorOf(element);
  // Copying moves the cursor, which must not happen to someone who is being recorded.
  const whole = filledEditors.has(editor) ? copyAll(editor) : null;
  if (whole !== null) return { value: whole };
  return editor.isContentEditable ? null : { value: editor === element ? (editor.value ?? "") : element.value };
}

function beginCode(element) {
  const field = beginTyping(element);
  if (!field.problem) filledEditors.add(editorOf(element));
  return field;
}

WIDGETS.push({
  kind: "code",
  is: isCodeEditor,
  standIn: (field) => keyCatcherOf(field) && surfaceOf(keyCatcherOf(field)),
  editor: keyCatcherOf,
  read: readCode,
  calls: { beginCode, pasteCode: (element, text) => clipboardEvent(editorOf(element), "paste", text).isHandled },
});
