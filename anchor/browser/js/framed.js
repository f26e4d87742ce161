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

// An editor with no textarea is met only inside its frame, where the text that names it cannot be seen.
function textBeforeFrame(element) {
  const frame = element === document.body && window.frameElement;
  if (!frame || [...frame.ownerDocument.querySelectorAll("textarea")].some((field) => frameFor(field) === frame)) return "";
  return textBeforeEditor(frame);
}

WIDGETS.push({
  kind: "framed",
  is: (element) => !!frameFor(element),
  standIn: frameFor,
  editor: (element) => frameFor(element) && editedIn(frameFor(element)),
  read: (element) => ({ value: editedIn(frameFor(element)).innerText.replace(/\n+$/, "") }),
});
