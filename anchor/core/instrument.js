// Runs before each document's own scripts, and reports every act to the judge as it happens.
// `watched` holds the selectors that the judge will ask about: the element may be gone by then.
// `yields` says that the task has an instrument of its own, whose functions the checks must get.
({ channel, watched, yields }) => {
  const installed = Symbol.for(channel);
  if (document[installed]) return;
  document[installed] = true;

  // The console needs no round trip, and works in every frame and tab whoever drives it.
  const report = console.debug.bind(console);
  const toJson = JSON.stringify;
  const CONTROLS = "a, button, input, select, textarea, label, summary, [role], [onclick], [contenteditable]";
  const LONGEST_TEXT = 60;
  // Anything smaller is a native control that a widget hides on purpose.
  const SMALLEST_SIDE = 4;
  const here = [];
  let elsewhere = [];

  const parentOf = (element) => element.assignedSlot ?? element.parentElement ?? element.getRootNode().host;

  function ancestry(element) {
    const chain = [];
    for (let node = element; node; node = parentOf(node)) chain.push(node);
    return chain;
  }

  function matches(elements, selector) {
    const css = selector.split(">>>").pop();
    const frames = window.frameElement ? ancestry(window.frameElement) : [];
    return [...elements, ...frames].some((element) => element.matches(css));
  }

  function describe(element) {
    const isField = element.matches("input, textarea, select") || element.isContentEditable;
    const isButton = element.matches("input[type=submit], input[type=button], input[type=reset]");
    const shown = isButton ? element.value : isField ? element.labels?.[0]?.textContent : element.textContent;
    const words = (element.getAttribute("aria-label") || shown || element.getAttribute("name") || "").trim();
    const id = element.getAttribute("id");
    const text = words.replace(/\s+/g, " ");
    // Cut at a space, so that no part of a secret is left for the redaction to miss.
    const short = text.length > LONGEST_TEXT ? text.slice(0, LONGEST_TEXT).replace(/\S*$/, "…") : text;
    return element.localName + (id ? `#${id}` : "") + (short ? ` "${short}"` : "");
  }

  function topmostAt(view, x, y) {
    let hit = view.document.elementFromPoint(x, y);
    while (hit?.shadowRoot) {
      const inner = hit.shadowRoot.elementFromPoint(x, y);
      if (!inner || inner === hit) break;
      hit = inner;
    }
    return hit;
  }

  function isOverlay(layer, view) {
    const { position } = view.getComputedStyle(layer);
    const { width, height } = layer.getBoundingClientRect();
    return position === "fixed" || (position === "absolute" && 2 * width * height > view.innerWidth * view.innerHeight);
  }

  function scrollsClear(box, cover, view) {
    const roomBelow = view.document.documentElement.scrollHeight - view.innerHeight - view.scrollY;
    const fitsAbove = cover.top >= box.height && box.bottom - cover.top <= roomBelow;
    const fitsBelow = view.innerHeight - cover.bottom >= box.height && cover.bottom - box.top <= view.scrollY;
    return fitsAbove || fitsBelow;
  }

  // Covered means out of a person's reach: a bar that the control can be scrolled away from is not enough.
  function isCovered(element) {
    const view = element.ownerDocument.defaultView;
    const own = ancestry(element);
    const box = element.getBoundingClientRect();
    if (own.some((node) => node.inert)) return true;
    if (Math.min(box.width, box.height) < SMALLEST_SIDE) return false;
    const clamp = (value, limit) => Math.min(Math.max(value, 1), limit - 1);
    const y = clamp(box.top + box.height / 2, view.document.documentElement.clientHeight);
    const blocked = [0.1, 0.5, 0.9].every((share) => {
      const hit = topmostAt(view, clamp(box.left + box.width * share, view.document.documentElement.clientWidth), y);
      const foreign = ancestry(hit).filter((node) => !own.includes(node));
      if (foreign.some((node) => node.matches(":modal"))) return true;
      const layer = foreign.findLast((node) => isOverlay(node, view));
      if (!layer || ancestry(hit).includes(element)) return false;
      const cover = layer.getBoundingClientRect();
      const fillsView = cover.top <= 0 && cover.bottom >= view.innerHeight;
      const onScreen = box.bottom > 0 && box.top < view.innerHeight;
      return fillsView || (onScreen && !scrollsClear(box, cover, view));
    });
    return blocked || Boolean(view.frameElement && isCovered(view.frameElement));
  }

  // An event that the page's own script raises has that script's address on the stack.
  const raisedByPage = () => /\b(https?|file|blob|data):/.test(new Error().stack);

  function record(kind, target, { covered = false, through = null } = {}) {
    if (target === document.documentElement || target === document.body) {
      if (!target.isContentEditable) return;
    }
    const chain = ancestry(target);
    const control = chain.find((node) => node.matches(CONTROLS)) ?? target;
    // A label and its control are one thing to a person.
    const subject = (control.localName === "label" && control.control) || control;
    const elements = [...chain, ...ancestry(subject), ...(subject.labels ?? [])];
    const indexesFor = (nodes) =>
      watched.flatMap((selector, index) => {
        try {
          return matches(nodes, selector) ? [index] : [];
        } catch {
          return [];
        }
      });
    here.push({ kind, elements, covered, subject });
    const act = { kind, covered, element: describe(subject), matched: indexesFor(elements) };
    report(channel + toJson({ ...act, through: through ? indexesFor(ancestry(through)) : [] }));
  }

  const isTick = (element) => element.matches("input[type=checkbox], input[type=radio]");

  function entered(target) {
    // A tick follows from a click, which has been tested already, perhaps on the label.
    record("enter", target, { covered: isTick(target) ? (here.at(-1)?.covered ?? false) : isCovered(target) });
  }

  const handlers = {
    // The press and not the click: a control may remove itself in between.
    pointerdown: (target, event) => record("click", target, { covered: !event.isTrusted && isCovered(target) }),
    click(target, event) {
      if (event.isTrusted && event.detail > 0) return;
      const last = here.at(-1);
      if (last?.subject === target && last.kind === "click") return;
      // Enter in a field clicks the form's first button, so it is as requested as the key press was.
      const through = event.isTrusted && last?.kind === "press" && target.type === "submit" ? last.subject : null;
      record("click", target, { through, covered: through ? last.covered : isCovered(target) });
    },
    keydown(target, event) {
      const activates = event.key === "Enter" || (event.key === " " && target.matches("[role]:not(input, textarea)"));
      if (activates) record("press", target, { covered: isCovered(target) });
    },
    input: entered,
    // The browser's own change only repeats an input, later, when the field loses focus.
    change: (target, event) => event.isTrusted || entered(target),
  };

  function onEvent(event) {
    const target = event.composedPath().find((node) => node.nodeType === Node.ELEMENT_NODE);
    if (target && !raisedByPage()) handlers[event.type](target, event);
  }

  const listen = () => Object.keys(handlers).forEach((type) => window.addEventListener(type, onEvent, true));
  listen();
  // document.open() drops every listener.
  new MutationObserver(listen).observe(document, { childList: true });

  const happened = (kind) => (selector) =>
    elsewhere.some((act) => act.kind === kind && act.selector === selector) ||
    here.some((act) => act.kind === kind && !act.covered && matches(act.elements, selector));
  const define = (name, value) => Object.defineProperty(window, name, { value, configurable: true, writable: true });
  function offer() {
    if (!("__clicked" in window)) define("__clicked", happened("click"));
    if (!("__entered" in window)) define("__entered", happened("enter"));
  }
  if (yields) window.addEventListener("DOMContentLoaded", offer);
  else offer();
  define("__recall", (acts) => void (elsewhere = acts));
}
