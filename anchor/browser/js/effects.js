// What the page has done since the last action, and whether it has come to rest.

const BUSY =
  "[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:not([value])," +
  "[class]:is([class*=spinner],[class*=skeleton],.loading,.loader,.is-loading)";
const CLOCK = /^\D{0,24}\d{1,2}:\d\d(:\d\d)?\D{0,12}$/;
// A node whose text or style has changed this often with no action between is a ticker or an animation.
const RESTLESS_AFTER = 4;

// An image that never arrives keeps a usable page from ever finishing its load.
const SLOWEST_LOAD_MS = 5000;

let lastChange = performance.now();
let since = { changes: new Map(), added: new Set(), invalid: [], storage: {}, values: "", shown: new Map(), noticedAt: 0 };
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
  monitor()?.stop();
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

// The text fields that the last action has brought up.
const newFields = () =>
  findAll("input,textarea").filter(
    (field) => roleOf(field) === "textbox" && isShown(field) && [...since.added].some((added) => holds(added, field)),
  );

function openedField() {
  noteChanges(changeObserver.takeRecords());
  const [field, other] = newFields();
  return field && !other && field === focusedElement() ? idOf(field) : 0;
}

// A new record's name may stand in an editor. What a field held before the action is only what was typed.
const isInNewEditor = (text) =>
  "values" in since && !since.values.includes(text) && newFields().some((field) => plain(field.value) === plain(text));

const monitor = () => window[Symbol.for("anchor.activity")];
const spinners = () => findAll(BUSY).filter((element) => isReadable(element) && !element.matches("input,img"));

// Starts a new account of effects, and says how the page is now. `values` are those that the action may submit.
function beginEffects({ values = [], node = 0, holds_frames = false } = {}) {
  watchRoots();
  noteChanges(changeObserver.takeRecords());
  notePopups();
  monitor()?.beginAction();
  monitor()?.sockets.hold(holds_frames);
  since.added.clear();
  since = {
    element: nodeOf(node),
    label: nodeOf(node)?.textContent,
    changes: new Map(),
    added: new Set(),
    invalid: [],
    storage: storedItems(),
    values: enteredValues(),
    scroll: scrollY,
    // A toast may be gone again by the time that the page has settled.
    shown: new Map(),
    noticedAt: performance.now(),
    spinners: new Set(spinners()),
    dialogs: new Set(findAll(DIALOGS).filter(isShown)),
  };
  return {
    notices: notices(),
    asks_password: asksPassword(),
    records: countRecords(values),
    is_online: navigator.onLine,
    languages: navigator.languages.join(","),
  };
}

// A button that reads "Saving…" is a spinner too.
function isWorking(element) {
  const label = element?.isConnected && element.textContent;
  return !!label && label !== since.label && new RegExp(`^\\s*${WORDS.loading}(?!\\p{L})`, "iu").test(label);
}

// Lets the tasks run that are due already, such as a framework's next render.
const idle = () => window.scheduler?.postTask?.(() => {}, { priority: "background" });
const IDLE_WITHIN_MS = 150;

async function pulse(question) {
  let timer;
  await Promise.race([idle(), new Promise((resolve) => (timer = setTimeout(resolve, IDLE_WITHIN_MS)))]);
  clearTimeout(timer);
  forgetFacts();
  watchRoots();
  noteChanges(changeObserver.takeRecords());
  const isOld = (element) => question.spinners === "new" && since.spinners?.has(element);
  const spins = question.spinners !== "none" && (spinners().some((each) => !isOld(each)) || isWorking(since.element));
  if (lastChange > since.noticedAt && (spins || activityMonitor().hasTimers())) {
    since.noticedAt = performance.now();
    for (const notice of notices()) since.shown.set(notice.text, notice);
  }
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
  const loaded = performance.getEntriesByType("navigation")[0]?.loadEventStart;
  return {
    ...activityMonitor().state(question),
    ...activityMonitor().sockets.take(),
    quiet_ms: fading ? 0 : performance.now() - lastChange,
    loaded_ms: loaded ? performance.now() - loaded : 0,
    busy: spins || loading,
  };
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

function withFleeting(present) {
  // A page that is loading may complain of what it has not got yet.
  const gone = [...("element" in since ? since.shown.values() : [])].filter(({ text }) => !present.some((each) => each.text === text));
  return [...present, ...gone.filter((notice) => notice.is_banner).map((notice) => ({ ...notice, is_gone: true }))];
}

const wasShown = (text) => [...since.shown.keys()].some((notice) => hasWords(plain(notice), plain(text)));

function effects(values = []) {
  watchRoots();
  noteChanges(changeObserver.takeRecords());
  const stored = storedItems();
  const changes = [...since.changes]
    .filter(([target, change]) => !restless.has(target) || change.count >= RESTLESS_AFTER)
    .map(([, change]) => change);
  const began = "element" in since;
  const storage = began
    ? Object.keys({ ...stored, ...since.storage }).filter((key) => stored[key] !== since.storage[key])
    : [];
  return {
    fresh: !began,
    content: began && (changes.some((change) => change.content) || since.values !== enteredValues()),
    style: began && (changes.length > 0 || since.scroll !== scrollY),
    storage,
    edits: storage.flatMap((key) => storageEdits(since.storage[key], stored[key])),
    invalid: since.invalid,
    notices: withFleeting(notices()),
    asks_password: asksPassword(),
    reads: monitor()?.reads() ?? 0,
    records: countRecords(values),
    question: questionAsked(values),
    offers_logout: !began && offersLogout(),
    filled: findAll("input,textarea")
      .slice(0, 300)
      .filter((field) => field.value && field.type !== "hidden" && !field.matches(BOXES))
      .map((field) => ({ name: field.name, is_ours: values.includes(field.value) && isShown(field) })),
    field_names: began ? [] : findAll("input[name],textarea[name],select[name]").slice(0, 300).filter(isShown).map((field) => field.name),
  };
}
