// Reports what a person does. It only listens: no event is stopped, delayed or made.

const DRAG_PIXELS = 10;
const EFFECT_LOOKS_MS = [0, 150, 600, 1500];
const BACKDROP_MS = 400;
const documentId = Math.floor(Math.random() * 2 ** 48);
const channel = window[settings.channel];
let gestures = 0;
let pressed = null;
let typing = null;
let dropDown = null;
let dropped = null;
let began = 0;

function report(kind, details = {}) {
  channel(toJson({ kind, document: documentId, gesture: gestures, at: began, now: Date.now(), url: location.href, ...details })).catch(() => {});
}

// A fault of ours must neither reach the page nor go unmentioned.
const safely = (handler) => (event) => {
  forgetFacts();
  began = Date.now();
  try {
    handler(event, event?.composedPath?.().find((node) => node.nodeType === Node.ELEMENT_NODE));
  } catch (error) {
    report("fault", { text: String(error) });
  }
};

function reportValues() {
  if (dropped && nameOfReplaced(dropped)) report("replaced", { onto: nameOfReplaced(dropped) });
  const state = typing?.is_edited && readValue(typing.control);
  if (state && state.value !== typing.value) {
    if (typing.look) reportGesture("fill", typing.look, { at: typing.at });
    [typing.look, typing.value] = [null, state.value];
    report("value", { state, is_password: passwordFields.has(typing.control) });
  }
  const chosen = dropDown && readValue(dropDown.select);
  if (chosen && chosen.value !== dropDown.before.value) {
    report("chosen", { state: chosen, node: idOf(dropDown.select), labels: chosen.labels.filter((label) => !dropDown.before.labels.includes(label)) });
    dropDown = typing = null;
  }
}

const reportEffects = () => document.body && report("effects", { effects: effects() });

// Closes the account of the gesture before, and looks at the page while it is still as the person saw it.
function prepare(control, hasChanged = false) {
  notePasswordFields();
  reportValues();
  typing = dropped = null;
  // A box or a list has its new value already, which is no effect of the gesture before.
  if (hasChanged) since.values = enteredValues();
  if (gestures) reportEffects();
  const look = lookAt(control);
  beginEffects();
  since.element = control;
  return look;
}

function reportGesture(action, look, details) {
  const number = ++gestures;
  report("gesture", { action, look, ...details });
  for (const delay of EFFECT_LOOKS_MS) setTimeout(safely(() => number === gestures && (reportValues(), reportEffects())), delay);
}

function use(control, look, details) {
  if (control.localName === "select" && standInFor(control) && dropDown?.select !== control) dropDown = { select: control, before: readValue(control) };
  const isBox = /checkbox|radio/.test(roleOf(control));
  reportGesture(isBox ? (look.was_checked && roleOf(control) === "checkbox" ? "uncheck" : "check") : "click", look, details);
}

function beginFill(field, hasChanged) {
  const control = fieldBehind(field)?.matches("textarea,input") ? fieldBehind(field) : field;
  if (typing?.control === control) return;
  const look = prepare(control, hasChanged);
  typing = { control, look, at: began, value: hasChanged ? null : readValue(control).value };
}

// A mask rewrites the value as part of the keystroke. What the page does to it later is not what was typed.
function noteEdit(field, hasChanged = false) {
  beginFill(field, hasChanged);
  const edited = typing;
  edited.is_edited = true;
  clearTimeout(edited.timer);
  edited.timer = setTimeout(safely(() => {
    reportValues();
    edited.is_edited = false;
  }));
}

const heldKeys = (event) =>
  [event.ctrlKey && "Control", event.metaKey && "Meta", event.altKey && "Alt", event.shiftKey && "Shift"].filter(Boolean);
const keyName = (event) => [...heldKeys(event), event.key].join("+");

function reportDrop(event) {
  const { look, at, home } = pressed;
  pressed = null;
  const onto = nameOfDrop(home, event.clientX, event.clientY);
  dropped = onto && home;
  if (onto) reportGesture("drag", look, { at, onto });
  else report("unsupported", { text: "a drag onto something that has no name" });
}

function isCommand(event, element) {
  const inField = takesTyping(element);
  const withModifier = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (event.key === "Enter") return !inField || element.localName === "input" || !event.shiftKey;
  if (/^Arrow(Up|Down)$/.test(event.key)) return element.matches("[role=combobox],[aria-autocomplete]");
  if (/^(Escape|Tab|F2)$/.test(event.key)) return true;
  return withModifier ? /^[^acvxyz]$/i.test(event.key) : event.key === "Delete" && !inField;
}

// Password managers and test drivers make events too. Those of the page's own scripts follow from something else.
const isPersons = (event) => event.isTrusted || !/https?:|file:|blob:/.test(new Error().stack);

const handlers = {
  pointerdown(event, element) {
    pressed = null;
    if (!event.isTrusted || !element) return;
    const control = controlAt(element);
    if (event.button === 2) return reportGesture("right_click", prepare(namedPart(control)), { modifiers: heldKeys(event) });
    if (event.button !== 0) return report("unsupported", { text: "a click with another mouse button" });
    const isNative = isNativeBox(control) || control.type === "file" || (control.localName === "select" && !standInFor(control));
    if (isNative) return;
    const handle = hoverThatShows(control);
    if (handle) reportGesture("hover", prepare(handle));
    pressed = { control, look: { ...prepare(control), was_checked: checkedState(control) }, at: began, x: event.clientX, y: event.clientY };
    Object.assign(pressed, { home: noteHome(control), box: seenAs(control).getBoundingClientRect() });
  },
  // Some lists choose when the button comes up and are gone before the click.
  pointerup(event, element) {
    if (!pressed || !event.isTrusted) return;
    const { control, look, at, x, y, box } = pressed;
    // What is being dragged follows the pointer, so it is where the control was that counts.
    const isInside = event.clientX >= box.left && event.clientX <= box.right && event.clientY >= box.top && event.clientY <= box.bottom;
    const isAClick = Math.hypot(event.clientX - x, event.clientY - y) < DRAG_PIXELS || (roleOf(control) && isInside);
    if (isAClick) use(control, look, { at, modifiers: heldKeys(event) });
    else if (!takesTyping(control) && (getSelection().isCollapsed || since.added.size)) reportDrop(event);
    pressed = null;
  },
  drop(event) {
    if (event.isTrusted && pressed) reportDrop(event);
    else if (event.isTrusted) report("unsupported", { text: "a drop from outside the page" });
  },
  dblclick: (event, element) => event.isTrusted && !takesTyping(element) && report("double"),
  click(event, element) {
    if (element?.type === "file" && !event.isTrusted) report("chooser");
    if (!event.isTrusted || !element || !isNativeBox(element)) return;
    reportGesture(element.checked ? "check" : "uncheck", prepare(element, true));
  },
  keydown(event, element) {
    if (!event.isTrusted || !element || event.isComposing || !event.key) return;
    const isPressable = !element.matches(`${FIELDS},body`) || roleOf(element) === "button";
    const presses = isPressable && (keyName(event) === "Enter" || (event.key === " " && roleOf(element) !== "link"));
    if (element.localName === "select" && !standInFor(element)) return; // Its keys only choose, which `input` tells.
    const control = element === document.body ? element : controlAt(element);
    if (presses) use(control, { ...prepare(control), was_checked: checkedState(control) });
    else if (isCommand(event, element)) reportGesture("press", prepare(control), { key: keyName(event) });
    else if (takesTyping(element)) noteEdit(element);
  },
  beforeinput(event, element) {
    const onlySubmits = event.inputType === "insertLineBreak" && element.localName === "input";
    if (isPersons(event) && takesTyping(element) && !onlySubmits) noteEdit(element);
  },
  paste: (event, element) => event.isTrusted && takesTyping(controlAt(element)) && noteEdit(controlAt(element)),
  input(event, element) {
    if (!element || !isPersons(event)) return;
    if (element.type === "file" || (element.localName === "select" && !standInFor(element))) {
      const state = readValue(element);
      const labels = element.files ? [...element.files].map((file) => file.name) : state.labels;
      reportGesture(element.files ? "upload" : "select", prepare(element, true), { state, labels });
    } else if (takesTyping(element)) {
      // A picker or autofill gives no warning, so the value before is not known.
      noteEdit(element, true);
      reportValues();
    }
  },
  pagehide: () => gestures && (reportValues(), reportEffects()),
  DOMContentLoaded() {
    notePasswordFields();
    watchRoots();
    reportEffects();
  },
};
const listeners = Object.entries(handlers).map(([type, handler]) => [type, safely(handler)]);
const listen = () => listeners.forEach(([type, listener]) => addEventListener(type, listener, true));

// Only the page learns how a native dialog was answered.
const ownDialogs = { confirm: window.confirm, prompt: window.prompt };
for (const [name, ask] of Object.entries(ownDialogs)) {
  window[name] = (...args) => {
    const answer = ask.apply(window, args);
    report("dialog", { text: name, accepted: answer !== null && answer !== false });
    return answer;
  };
}

// A namesake in another frame makes a description ambiguous, so each frame says what it holds.
let sharedChange = null;
const shareBackdrop = safely(() => {
  if (!document.body || (window === top && !frames.length) || sharedChange === lastChange) return;
  sharedChange = lastChange;
  report("backdrop", { seen: innerWidth && innerHeight ? observeWith({}) : null });
});
const backdropTimer = setInterval(shareBackdrop, BACKDROP_MS);
listeners.push(["load", (event) => event.target === document && shareBackdrop()]);

const noteNavigation = safely((event) => {
  const isBack = event.navigationType === "traverse" && event.userInitiated;
  if (!isBack) report("leaving", { is_same_document: event.destination.sameDocument });
  else if (event.destination.sameDocument) report("went", { url: event.destination.url });
});
// `document.open()` removes every listener.
const rewrites = new MutationObserver(listen);
rewrites.observe(document, { childList: true });
listen();
if (window === top) {
  window.navigation?.addEventListener("navigate", noteNavigation);
  const { type } = performance.getEntriesByType("navigation")[0] || {};
  safely(() => report("arrived", { by_link: type === "navigate" && !!document.referrer }))();
}

window[`${settings.channel}Stop`] = safely(() => {
  if (gestures || typing) reportValues(), reportEffects();
  gestures++;
  for (const [type, listener] of listeners) removeEventListener(type, listener, true);
  window.navigation?.removeEventListener("navigate", noteNavigation);
  rewrites.disconnect();
  clearInterval(backdropTimer);
  stopWatching();
  Object.assign(window, ownDialogs);
  delete window[`${settings.channel}Stop`];
});
