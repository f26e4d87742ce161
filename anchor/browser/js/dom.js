// The tree as a person sees it: through shadow roots and slots.
// These files are joined into one closure, which the page cannot reach; nothing is written into the page.

const nodeIds = new WeakMap();
const nodesById = new Map();
let lastNodeId = 0;

function idOf(element) {
  if (!element) return 0;
  if (!nodeIds.has(element)) {
    nodeIds.set(element, ++lastNodeId);
    nodesById.set(lastNodeId, new WeakRef(element));
  }
  return nodeIds.get(element);
}

function nodeOf(id) {
  const element = nodesById.get(id)?.deref();
  return element?.isConnected ? element : null;
}

// Facts about elements hold for one call only: the page may change before the next.
const facts = new Map();
const forgetFacts = () => facts.clear();

function remembered(compute) {
  return (element) => {
    if (!facts.has(compute)) facts.set(compute, new Map());
    const known = facts.get(compute);
    if (!known.has(element)) known.set(element, compute(element));
    return known.get(element);
  };
}

const attr = (element, name) => element.getAttribute(name) || "";
const tidy = (text) =>
  (text || "")
    .replace(/[\u200b-\u200d\ufeff\u00ad]/g, "")
    .replace(/\s+/g, " ")
    .trim();
const plain = (text) => tidy(text).normalize("NFC").toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
const digestOf = (text) => [...text].reduce((hash, letter) => (hash * 31 + letter.codePointAt(0)) | 0, 0);
const hasLetters = (text) => /[\p{L}\p{N}]/u.test(text);
const styleOf = remembered((element) => getComputedStyle(element));
const parentOf = (node) => node.assignedSlot || node.parentElement || node.parentNode?.host || null;

// A form's `children` is its field of that name, if it has one.
function elementsIn(parent) {
  const elements = [];
  for (let child = parent?.firstElementChild; child; child = child.nextElementSibling) elements.push(child);
  return elements;
}

function childrenOf(node) {
  if (node.shadowRoot) return node.shadowRoot.childNodes;
  const assigned = node.localName === "slot" ? node.assignedNodes() : [];
  return assigned.length ? assigned : node.childNodes;
}

function ancestor(element, test) {
  for (let node = element; node; node = parentOf(node)) {
    if (typeof test === "string" ? node.matches(test) : test(node)) return node;
  }
  return null;
}

const languageOf = (element) => ancestor(element, "[lang]")?.lang || "";

// Counting children walks them all.
const hasSeveralChildren = (element) => element.firstElementChild !== element.lastElementChild;
const holds = (outer, inner) => outer.contains(inner) || !!ancestor(inner, (node) => node === outer);

const rootsOf = remembered((start) => {
  const roots = [start];
  if (start.shadowRoot) roots.push(start.shadowRoot);
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) if (walker.currentNode.shadowRoot) roots.push(walker.currentNode.shadowRoot);
  }
  return roots;
});

const findAll = (selector, start = document) => rootsOf(start).flatMap((root) => [...root.querySelectorAll(selector)]);

const isRendered = remembered((element) => {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  return styleOf(element).display === "contents" && !!parentOf(element) && isRendered(parentOf(element));
});

// A collapsed panel keeps its content rendered, and cuts it off.
const isFoldedAway = remembered((element) => {
  if (!element || element === document.body) return false;
  const style = styleOf(element);
  if (style.overflowY !== "visible" && style.display !== "inline" && style.display !== "contents") {
    if (!element.clientHeight || !element.clientWidth) return true;
  }
  return style.position !== "fixed" && isFoldedAway(parentOf(element));
});

const isShown = remembered((element) => {
  if (!isRendered(element) || isFoldedAway(parentOf(element))) return false;
  const box = element.getBoundingClientRect();
  const isScrolledPast = () => element.closest(CELLS) && ancestor(element, (node) => node.scrollLeft > 0);
  if (box.right + scrollX < 0 && document.dir !== "rtl" && !isScrolledPast()) return false;
  if (box.width > 2 && box.height > 2) return true;
  return styleOf(element).overflow === "visible" && elementsIn(element).some(isShown);
});

const isReadable = (element) =>
  (isShown(element) || (styleOf(element).display === "contents" && isRendered(element))) &&
  element.checkVisibility({ opacityProperty: true }) === element.checkVisibility();

function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  while (hit?.shadowRoot) {
    const inner = hit.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit;
}

function focusedElement() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

function referenced(element, attribute) {
  const ids = attr(element, attribute).split(/\s+/).filter(Boolean);
  return ids.map((id) => element.getRootNode().getElementById?.(id)).filter(Boolean);
}

const precedes = (first, second) => !!(first.compareDocumentPosition(second) & Node.DOCUMENT_POSITION_FOLLOWING);
