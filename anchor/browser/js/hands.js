// Whether someone else has used the page between two steps.

const HAND_EVENTS = ["pointerdown", "click", "keydown", "input", "change", "submit"];
// A document that was never watched came between the steps.
let handled = true;
const noteHands = () => void (handled = true);

function watchHands() {
  handled = false;
  monitor()?.sockets.hold(false);
  for (const type of HAND_EVENTS) addEventListener(type, noteHands, true);
}

function stopWatchingHands() {
  for (const type of HAND_EVENTS) removeEventListener(type, noteHands, true);
  return handled;
}
