// Moves through an open list that may draw only the options in view.

const MOST_RETURNS = 3;
// Where each list was left. One that has just opened may still jump to the option that it holds.
const listPlaces = new WeakMap();

// How far down the options are drawn without a gap. A list may also keep its chosen option, far from the rest.
function drawnDepth(box, entries) {
  const { top, bottom } = box.getBoundingClientRect();
  let reached = bottom;
  for (const entry of entries.map((each) => each.getBoundingClientRect()).sort((one, other) => one.top - other.top)) {
    if (entry.top <= reached + entry.height) reached = Math.max(reached, entry.bottom);
  }
  return reached - top;
}

function moveList(box, entries, toTop) {
  const place = listPlaces.get(box);
  const hasJumped = !toTop && place?.returns < MOST_RETURNS && Math.abs(box.scrollTop - place.top) > box.clientHeight;
  const next = box.scrollTop + drawnDepth(box, entries) - box.clientHeight * 0.1;
  box.scrollTo({ top: toTop ? 0 : hasJumped ? place.top : next, behavior: "instant" });
  listPlaces.set(box, { top: box.scrollTop, returns: toTop ? 0 : (place?.returns ?? 0) + hasJumped });
}

// False at the end. A list may hide its overflow and draw a scroll bar of its own, or move only by the wheel.
async function scrollChoices(element, toTop) {
  const drawn = () => offeredBy(element).filter(isShown);
  const entries = drawn();
  const last = entries.at(-1);
  if (!last) return false;
  const isCutOff = (node) =>
    styleOf(node).overflowY === "hidden" && node.scrollHeight > node.clientHeight + 20 && !holds(node, element);
  const box = ancestor(parentOf(last), (node) => scrollsDown(node) || isCutOff(node));
  const before = box ? box.scrollTop : last.textContent;
  if (box) moveList(box, entries, toTop);
  else last.dispatchEvent(new WheelEvent("wheel", { deltaY: toTop ? -1e6 : 100, bubbles: true, cancelable: true }));
  await nextFrames();
  forgetFacts();
  return before !== (box ? box.scrollTop : drawn().pop()?.textContent);
}
