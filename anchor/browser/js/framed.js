// A rich-text editor that hides a textarea, and edits in a frame beside it.

const editedIn = (frame) => (frame.contentDocument?.body?.isContentEditable ? frame.contentDocument.body : null);

const frameFor = remembered((field) => {
  if (field.localName !== "textarea" || isShown(field)) return null;
  // Of a row of such pairs, the editor before a textarea belongs to the textarea before that.
  const before = field.previousElementSibling;
  const beside = [field.nextElementSibling, before?.previousElementSibling?.localName === "textarea" ? null : before];
  const frames = beside.filter(Boolean).flatMap((box) => [box, ...box.querySelectorAll("iframe")]);
  return frames.find(editedIn) ?? null;
});

// Inside their frames all editors look alike. What tells them apart is outside: the textarea, or the text above.
function cluesOutsideFrame(element) {
  const frame = element === document.body && window.frameElement;
  if (!frame) return null;
  const owner = [...frame.ownerDocument.querySelectorAll("textarea")].find((field) => frameFor(field) === frame);
  return owner ? { field: owner.name || owner.id, section: nameOf(owner) } : { text: textBeforeEditor(frame) };
}

WIDGETS.push({
  kind: "framed",
  is: (element) => !!frameFor(element),
  clues: cluesOutsideFrame,
  standIn: frameFor,
  editor: (element) => frameFor(element) && editedIn(frameFor(element)),
  read: (element) => ({ value: editedIn(frameFor(element)).innerText.replace(/\n+$/, "") }),
});
