// Which control a person means, and what the page looked like just before they used it.
// This runs in one closure with the engine's observing script, so both describe a control alike.

const MOST_SCOPE_TEXTS = 8;
const LONGEST_SCOPE_TEXT = 80;
const CHANGING_CLASS = /\d|hover|focus|active/;

const isNativeBox = (element) => element.matches("input[type=checkbox],input[type=radio]");
const takesTyping = (element) => element.matches(FIELDS) && !element.matches("select") && /textbox|combobox/.test(roleOf(element));
const fieldBehind = (element) => roleOf(element) === "button" && element.form ? null : findAll(FIELDS).find((field) => standInFor(field) && holds(standInFor(field), element));

// The observed control that holds the element. Anything else stands for itself.
function controlAt(element) {
  const declared = ancestor(element, CONTROLS);
  if (declared?.matches("[role=option]")) return declared;
  const label = element.closest("label");
  const labelled = label?.control && !(declared && holds(label, declared)) ? label.control : null;
  return labelled || fieldBehind(element) || declared || ancestor(element, isClickable) || element;
}

function textsIn(record) {
  const own = [record, ...findAll("*", record)].filter((part) => hasOwnText(part) && isShown(part) && !part.closest("button,[role=button],select,textarea"));
  return own.map((part) => textOf(wholeOf(part)));
}

// What might identify the control's row, and then its sections, nearest first.
function scopeTexts(control) {
  const seen = seenAs(control);
  const record = ancestor(seen, ROWS) || recordOf(seen);
  const sections = [];
  for (let node = parentOf(seen); node; node = parentOf(node)) sections.push(ownHeading(node));
  const before = findAll(HEADINGS).filter((heading) => precedes(heading, seen) && isShown(heading)).pop();
  const usable = (texts) => [...new Set(texts)].filter((text) => hasLetters(text) && text.length <= LONGEST_SCOPE_TEXT).slice(0, MOST_SCOPE_TEXTS);
  return {
    row_texts: usable(record ? textsIn(record) : []),
    section_texts: usable([...sections, before ? textOf(before) : ""]),
    in_row: !!record?.matches(ROWS) && !ancestor(seen, MENUS),
  };
}

// The shortest selector for the element, by position only where nothing else tells it apart.
function selectorOf(element) {
  const isOnly = (selector) => findAll(selector).length === 1;
  const parts = [];
  for (let node = element; node; node = node.parentElement) {
    const tag = CSS.escape(node.localName);
    const marked = [...TEST_IDS, "name"].filter((name) => attr(node, name)).map((name) => `${tag}[${name}="${CSS.escape(attr(node, name))}"]`);
    const id = /^[^\d:]+$/.test(attr(node, "id")) ? [`#${CSS.escape(attr(node, "id"))}`] : [];
    const classes = [...node.classList].filter((name) => !CHANGING_CLASS.test(name)).map((name) => `${tag}.${CSS.escape(name)}`);
    const found = [...id, ...marked, ...classes].map((own) => [own, ...parts].join(" > ")).find(isOnly);
    if (found) return found;
    const like = [...node.parentNode.children].filter((other) => other.localName === node.localName);
    parts.unshift(like.length > 1 ? `${tag}:nth-of-type(${like.indexOf(node) + 1})` : tag);
  }
  return parts.join(" > ");
}

function selectorInRow(element) {
  const record = ancestor(element, ROWS) || recordOf(element);
  const tag = CSS.escape(element.localName);
  const tries = [...[...element.classList].filter((name) => !CHANGING_CLASS.test(name)).map((name) => `${tag}.${CSS.escape(name)}`), tag];
  return (record && record !== element && tries.find((selector) => findAll(selector, record).length === 1)) || "";
}

// What has to be under the pointer for a style sheet to show the control, as with a row's buttons or a menu.
function hoverThatShows(control) {
  const rulesOf = (sheet) => {
    try {
      return [...sheet.cssRules].flatMap((rule) => (rule.selectorText ? [rule] : rulesOf(rule.styleSheet || rule)));
    } catch {
      return []; // A sheet from another origin cannot be read.
    }
  };
  for (const { selectorText, style } of [...document.styleSheets].flatMap(rulesOf)) {
    const shows = (style.display && style.display !== "none") || style.visibility === "visible";
    if (!shows || !/:hover[^,]*[\s>+~][^,\s]/.test(selectorText)) continue;
    const shown = ancestor(control, selectorText);
    const isHandle = (part) => hasOwnText(part) && isShown(part) && !holds(shown, part);
    const holder = shown && ancestor(parentOf(shown), (node) => findAll("*", node).some(isHandle) || isHandle(node));
    if (holder) return controlAt([holder, ...findAll("*", holder)].find(isHandle));
  }
  return null;
}

// A "show password" button turns the field into plain text, so fields are remembered.
const passwordFields = new WeakSet();

function notePasswordFields() {
  for (const field of findAll("input[type=password],input[autocomplete*=password],input[autocomplete=one-time-code],input[autocomplete=cc-csc]")) passwordFields.add(field);
}

const observeWith = (request) => observe({ within: [], texts: [], only: null, selector: null, limit: settings.limit, ...request });

function lookAt(control) {
  const scopes = scopeTexts(control);
  const selector = selectorOf(control);
  const name = roleOf(control) ? "" : nameOf(control);
  const within = [...new Set([...scopes.row_texts, ...scopes.section_texts])];
  return {
    ...scopes,
    node: idOf(control),
    selector,
    selector_in_row: selectorInRow(control),
    origin: self.origin,
    is_leaf: hasOwnText(control) && control !== document.body,
    seen: observeWith({ within, selector, texts: name && name.length <= LONGEST_SCOPE_TEXT ? [name] : [] }),
    answers: { surroundings: surroundings(control), listOptions: listOptions(control) },
  };
}
