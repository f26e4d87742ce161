// Getting at an observed node: what covers it, what hides it, and whether a click arrived.

const seenAs = (element) => standInFor(element) || element;
const POINTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
];

function reaches(element, hit) {
  if (!hit) return false;
  const seen = seenAs(element);
  if (holds(seen, hit)) {
    // The middle of a card or a label may be another control, which would take the click.
    const inner = ancestor(hit, (node) => node === seen || node.matches("a[href],button,input,select,textarea"));
    return inner === seen || inner === element || takesValue(roleOf(element));
  }
  const label = labelOf(element);
  if (label && holds(label, hit) && !ancestor(hit, "a[href]")) return true;
  // A caption may let the pointer through to the shape that it is written on.
  const isCaption = !roleOf(element) && styleOf(seen).pointerEvents === "none";
  if (isCaption && holds(parentOf(seen), hit) && !hit.matches(CONTROLS) && !isFixed(hit)) return true;
  if (hit.shadowRoot && holds(hit, seen)) return true;
  if (
    attr(element, "role") === "combobox" &&
    !ancestor(hit, "a,button,[role=button]") &&
    boxAround(element)?.contains(hit)
  )
    return true;
  // A field's own decoration, such as a drawn tick or a floating label, lies over it.
  return (
    element.matches(FIELDS) &&
    parentOf(hit) === parentOf(seen) &&
    !isFixed(hit) &&
    !hit.querySelector(CONTROLS) &&
    !hit.matches(CONTROLS) &&
    fieldsOf(parentOf(seen)).length <= 1
  );
}

function freePoint(element) {
  const seen = seenAs(element);
  let cover = null;
  const boxes = [
    ...seen.getClientRects(),
    ...elementsIn(seen).slice(0, 3).map((child) => child.getBoundingClientRect()),
  ];
  for (const box of boxes.filter((box) => box.width && box.height)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    for (const [across, down] of width > 0 && height > 0 ? POINTS : []) {
      const [x, y] = [left + width * across, top + height * down];
      const hit = elementAt(x, y);
      if (reaches(element, hit)) return { x, y };
      cover ||= hit;
    }
  }
  return { cover };
}

function overlayAround(cover, target) {
  let overlay = null;
  for (let node = cover; node && !holds(node, target); node = parentOf(node)) {
    if (node.matches(DIALOGS) || /fixed|absolute|sticky/.test(styleOf(node).position)) overlay = node;
  }
  return (
    findAll("dialog:modal")
      .filter((modal) => !holds(modal, target))
      .pop() || overlay
  );
}

function reach(element) {
  const seen = seenAs(element);
  if (!isShown(seen)) return { problem: "hidden" };
  let found = freePoint(element);
  for (const block of ["center", "start", "end"]) {
    if (found.x !== undefined) break;
    seen.scrollIntoView({ block, inline: "center", behavior: "instant" });
    found = {
      cover: found.cover,
      ...Object.fromEntries(Object.entries(freePoint(element)).filter(([, value]) => value !== null)),
    };
  }
  if (found.x === undefined) {
    const overlay = found.cover && overlayAround(found.cover, seen);
    if (overlay) return { problem: "covered", overlay: idOf(overlay) };
    return { problem: isDisabled(element) ? "disabled" : "hidden" };
  }
  if (isDisabled(element)) return { problem: "disabled" };
  const moving = document
    .getAnimations()
    .some(
      ({ effect, playState }) =>
        playState === "running" &&
        effect?.target &&
        holds(effect.target, seen) &&
        effect.getComputedTiming().endTime < 2000 &&
        effect
          .getKeyframes()
          .some((frame) =>
            Object.keys(frame).some((key) =>
              /^(transform|translate|top|left|right|bottom|height|maxHeight)$/.test(key),
            ),
          ),
    );
  const box = seen.getBoundingClientRect();
  return moving
    ? { problem: "moving" }
    : { x: found.x, y: found.y, left: box.left + seen.clientLeft, top: box.top + seen.clientTop };
}

// A backdrop has no controls of its own: they are in the panel in front of it.
function describeOverlay(overlay) {
  const controlsIn = (box) =>
    findAll("*", box).filter((element) => (roleOf(element) || isClickable(element)) && isShown(element));
  const panels = [
    overlay,
    ...findAll(DIALOGS).reverse(),
    overlay.nextElementSibling,
    overlay.previousElementSibling,
    ancestor(elementAt(innerWidth / 2, innerHeight / 2), isFixed),
  ];
  const floats = (box) => box === overlay || ancestor(box, (node) => /fixed|absolute/.test(styleOf(node).position));
  const usable = (element) => freePoint(element).x !== undefined;
  const panel = panels.find((box) => box && floats(box) && controlsIn(box).some(usable)) || overlay;
  return {
    text: tidy(panel.innerText).slice(0, 400),
    controls: controlsIn(panel).map((element) => describe(element, roleOf(element) || "clickable", () => true)),
  };
}

// The controls that the page itself ties to whatever hides the element, outermost first.
function openersOf(element) {
  let hider = seenAs(element);
  const chain = [hider];
  while (parentOf(hider) && !(isShown(parentOf(hider)) && !isFoldedAway(parentOf(hider))))
    chain.unshift((hider = parentOf(hider)));
  const tied = [ancestor(element, "details:not([open])")?.querySelector("summary")];
  for (const box of chain) {
    const id = CSS.escape(attr(box, "id"));
    if (id)
      tied.push(
        ...findAll(`[aria-controls~="${id}"],[href="#${id}"],[data-target="#${id}"],[data-bs-target="#${id}"]`),
      );
    if (box.matches("[role=tabpanel],[role=menu],[role=region]")) tied.push(...referenced(box, "aria-labelledby"));
  }
  const beside = [hider.previousElementSibling, hider.nextElementSibling]
    .filter(Boolean)
    .flatMap((sibling) =>
      roleOf(sibling) || isClickable(sibling)
        ? [sibling]
        : [...sibling.querySelectorAll("a,button,[role=button]")].slice(-1),
    );
  const listed = (elements) =>
    [...new Set(elements)]
      .filter((other) => other && isShown(other))
      .map((other) => describe(other, roleOf(other) || "clickable", () => true));
  return { tied: listed(tied), beside: listed(beside), parent: idOf(parentOf(hider)) };
}

const POINTER_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick", "contextmenu"];
let aim = null;

// The page can change between the hit test and the click. A click that would land elsewhere is swallowed.
function interceptPointer(event) {
  if (!aim || !event.isTrusted) return;
  forgetFacts();
  const hit = event.composedPath().find((node) => node.nodeType === Node.ELEMENT_NODE);
  if (event.type === "pointerdown" && !aim.pressed) aim.missed = !holds(aim.element, hit) && !reaches(aim.element, hit);
  else if (!aim.missed && event.type === "click" && !aim.clicked) {
    const other = ancestor(hit, CONTROLS);
    aim.missed =
      (aim.element.isConnected && !isStillInItsRecord(aim.element)) ||
      (!!other &&
        other !== aim.element &&
        !holds(other, aim.element) &&
        !holds(aim.element, hit) &&
        !reaches(aim.element, hit));
    aim.clicked = !aim.missed;
  }
  if (event.type === "pointerdown" && !aim.pressed && !isStillInItsRecord(aim.element) && aim.element.isConnected)
    aim.missed = true;
  aim.pressed = true;
  if (!aim.missed) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function takeAim(element) {
  if (!isStillInItsRecord(element) || !readsAsObserved(element)) return { problem: "changed" };
  const point = reach(element);
  if (point.problem) return point;
  aim = { element, pressed: false, missed: false };
  for (const type of POINTER_EVENTS) addEventListener(type, interceptPointer, true);
  return point;
}

function releaseAim() {
  const delivered = !aim || (aim.pressed && !aim.missed);
  aim = null;
  for (const type of POINTER_EVENTS) removeEventListener(type, interceptPointer, true);
  return delivered;
}
