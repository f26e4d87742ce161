// What the page has done since the last action, and whether it has come to rest.

const BUSY =
  "[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:not([value]),[class*=spinner],[class*=skeleton],.loading,.loader,.is-loading";
const NOTICES =
  "[role=alert],[role=status],[aria-live],output,[class*=error],[class*=erro],[class*=invalid],[class*=alert],[class*=toast],[class*=flash],[class*=success],[class*=notice],[class*=warning],[id*=error]";
const CLOCK = /^\D{0,24}\d{1,2}:\d\d(:\d\d)?\D{0,12}$/;
// A node whose text or style has changed this often with no action between is a ticker or an animation.
const RESTLESS_AFTER = 4;

// An image that never arrives keeps a usable page from ever finishing its load.
const SLOWEST_LOAD_MS = 5000;

let lastChange = performance.now();
let since = { changes: new Map(), added: new Set(), invalid: [], storage: {}, values: "" };
const restless = new WeakSet();
const watched = new WeakSet();

function noteChanges(records) {
  const counted = new Set();
  for (const record of records) {
    const target =
      record.target.nodeType === Node.ELEMENT_NODE ? record.target : parentOf(record.target) || record.target.host;
    const structural = [...record.addedNodes, ...record.removedNodes].some(
      (node) => node.nodeType === Node.ELEMENT_NODE,
    );
    if (!target || (record.attributeName && record.oldValue === target.getAttribute(record.attributeName))) continue;
    if (!structural && (restless.has(target) || (!record.attributeName && CLOCK.test(target.textContent)))) continue;
    const change = since.changes.get(target) || { count: 0, content: false };
    since.changes.set(target, change);
    if (!structural && !counted.has(target) && ++change.count >= RESTLESS_AFTER) restless.add(target);
    counted.add(target);
    change.content ||= !/^(class|style)$/.test(record.attributeName) || !since.element || !holds(since.element, target);
    lastChange = performance.now();
    if (since.added.size > 50 || (record.attributeName && record.attributeName !== "hidden")) continue;
    for (const node of structural ? record.addedNodes : [target])
      if (node.nodeType === Node.ELEMENT_NODE) since.added.add(node);
  }
}

const changeObserver = new MutationObserver(noteChanges);
const noteInvalid = ({ target }) => since.invalid.push(`${nameOf(target) || target.name}: ${target.validationMessage}`);

function watchRoots() {
  for (const root of rootsOf(document)) {
    if (watched.has(root)) continue;
    watched.add(root);
    changeObserver.observe(root, {
      subtree: true,
      childList: true,
      attributes: true,
      attributeOldValue: true,
      characterData: true,
    });
  }
  addEventListener("invalid", noteInvalid, true);
}

function stopWatching() {
  changeObserver.disconnect();
  stopWatchingHands();
  removeEventListener("invalid", noteInvalid, true);
  releaseAim();
}

function storedItems() {
  try {
    return { ...sessionStorage, ...localStorage };
  } catch {
    return {}; // Sandboxed frames have no storage.
  }
}

const enteredValues = () =>
  findAll("input,select,textarea")
    .map((field) => `${field.checked}${field.value}`)
    .join("\n");

function toneOf(element) {
  const words = `${attr(element, "class")} ${attr(element, "id")}`.toLowerCase();
  if (/badge|pill|chip|\btag\b|\bbtn\b/.test(words)) return "none";
  if (/(^|[\s_-])(erro|invalid)/.test(words) && !/(no|without)[_-]erro|:/.test(words)) return "error";
  if (/(alert|toast|flash|message|notice)\S*.*(danger|fail)/.test(words)) return "error";
  if (/success/.test(words)) return "success";
  return /notice|warning/.test(words) ? "warning" : "plain";
}

function notices() {
  const found = new Map();
  const renewed = new Set();
  const note = (element, tone) => {
    if (tone === "none" || !element.isConnected || element.matches(CONTROLS) || element.textContent.length > 1000)
      return;
    if (element.querySelector(`${FIELDS},tr`) || !isShown(element)) return;
    const text = tidy(element.innerText).slice(0, 300);
    if (/\p{L}{2}/u.test(text) && (!found.has(text) || tone === "error")) found.set(text, tone);
    if ([...since.added].some((added) => holds(added, element))) renewed.add(text);
  };
  for (const element of findAll(NOTICES).slice(0, 200))
    note(element, element.closest(CELLS) && toneOf(element) !== "error" ? "none" : toneOf(element));
  for (const element of since.added)
    if (!recordOf(element) && element.childElementCount < 3 && !element.closest(DIALOGS)) note(element, "plain");
  for (const field of findAll("[aria-invalid=true]"))
    if (isShown(field)) found.set(`${nameOf(field)} is marked invalid`, "error");
  return [...found].map(([text, tone]) => ({ text, tone, renewed: tone === "success" && renewed.has(text) }));
}

// Starts a new account of effects. Returns the notices that were there before.
function beginEffects() {
  watchRoots();
  noteChanges(changeObserver.takeRecords());
  notePopups();
  since.added.clear();
  since = {
    element: null,
    changes: new Map(),
    added: new Set(),
    invalid: [],
    storage: storedItems(),
    values: enteredValues(),
    scroll: scrollY,
  };
  return { notices: notices(), asks_password: findAll("input[type=password]").some(isShown) };
}

function pulse() {
  watchRoots();
  noteChanges(changeObserver.takeRecords());
  const waiting = findAll(BUSY).some((element) => isReadable(element) && !element.matches("input,img"));
  const fading = document
    .getAnimations()
    .some(
      (animation) =>
        animation.playState === "running" &&
        animation.effect?.getComputedTiming().endTime < 1000 &&
        animation.transitionProperty?.match(/opacity|height|transform|visibility/),
    );
  const loading =
    document.readyState === "loading" || (document.readyState !== "complete" && performance.now() < SLOWEST_LOAD_MS);
  return { quiet_ms: fading ? 0 : performance.now() - lastChange, busy: waiting || loading, loading };
}

// How a stored value has changed, without its data: an item added ("+"), one removed ("-"), or a property changed.
function editsBetween(before, after, key = "") {
  if (!before || !after || typeof before !== "object" || typeof after !== "object")
    return before === after ? [] : [`~${key}`];
  const [had, has] = [Object.keys(before), Object.keys(after)];
  if (Array.isArray(after) && had.length !== has.length) return [has.length > had.length ? "+" : "-"];
  const edits = [...new Set([...had, ...has])].flatMap((name) =>
    !(name in after)
      ? ["-"]
      : !(name in before)
        ? ["+"]
        : editsBetween(before[name], after[name], /^[a-z_]+$/i.test(name) ? name : ""),
  );
  return [...new Set(edits)];
}

function storageEdits(before, after) {
  try {
    return before === undefined
      ? ["+"]
      : after === undefined
        ? ["-"]
        : editsBetween(JSON.parse(before), JSON.parse(after));
  } catch {
    return ["~"];
  }
}

function effects() {
  const state = pulse();
  const stored = storedItems();
  const changes = [...since.changes]
    .filter(([target, change]) => !restless.has(target) || change.count >= RESTLESS_AFTER)
    .map(([, change]) => change);
  const began = "element" in since;
  const storage = began
    ? Object.keys({ ...stored, ...since.storage }).filter((key) => stored[key] !== since.storage[key])
    : [];
  return {
    ...state,
    fresh: !began,
    content: began && (changes.some((change) => change.content) || since.values !== enteredValues()),
    style: began && (changes.length > 0 || since.scroll !== scrollY),
    storage,
    edits: storage.flatMap((key) => storageEdits(since.storage[key], stored[key])),
    invalid: since.invalid,
    notices: notices(),
    asks_password: findAll("input[type=password]").some(isShown),
    field_names: began
      ? []
      : findAll("input[name],textarea[name]")
          .slice(0, 300)
          .filter((field) => field.value && field.type !== "hidden")
          .map((field) => field.name),
  };
}

const tokensIn = (text) => [
  ...new Set([...(text.match(/[\p{L}\p{N}]+(?:[-_.@][\p{L}\p{N}]+)*/gu) || []), ...(text.match(/\d+/g) || [])]),
];
const LONGEST_MARKUP = 50_000;

// Where a record's id can be seen before it travels in a write, and what the form shows.
function surroundings(element, withFigures) {
  const row = ancestor(element, ROWS) || recordOf(element);
  const form = formOf(element);
  const box = form || ancestor(element, DIALOGS) || document.body;
  const fields = findAll("input,select,textarea", box)
    .slice(0, 500)
    .filter((field) => field.type !== "hidden" && roleOf(field) !== "button");
  const inRow = row ? tokensIn(row.outerHTML.slice(0, LONGEST_MARKUP)) : [];
  const others = [...(row?.parentElement?.children || [])].filter((other) => other !== row).slice(0, 12);
  const common = new Set(others.flatMap((other) => tokensIn(other.outerHTML.slice(0, LONGEST_MARKUP))));
  return {
    row: inRow,
    row_only: others.length ? inRow.filter((token) => !common.has(token)) : [],
    address: tokensIn(
      `${location.pathname} ${location.search} ${[...new URLSearchParams(location.search).values()].join(" ")} ${location.hash}`,
    ),
    page: tokensIn((row && !form ? row : box).outerHTML.slice(0, LONGEST_MARKUP)),
    shown: fields.filter((field) => field.type !== "checkbox" && field.type !== "radio").map((field) => field.value),
    figures: withFigures ? [...new Set(document.body.innerText.match(/\d+(?:[.,]\d+)*/g))].slice(0, 5000) : [],
    boxes: fields.filter((field) => field.type === "checkbox").map((field) => field.name),
    passwords: findAll("input[type=password]").map((field) => field.value),
    submitter: roleOf(element) === "button" ? attr(element, "name") : "",
    label: nameOf(element),
  };
}
