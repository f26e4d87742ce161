// What the page says after an action: messages, a further question, the record itself.

const ERROR_CLASSES = WORDS.error_classes.slice(3, -1).split("|");
const NOTICE_CLASSES = [...ERROR_CLASSES, "alert", "toast", "flash", "success", "notice", "warning"];
// An element with no class is then tested once, and not for each word.
const NOTICES = [
  "[role=alert],[role=status],[aria-live],output,[id*=error]",
  `[class]:is(${NOTICE_CLASSES.map((word) => `[class*=${word}]`)})`,
].join();
const BANNERS = "[role=alert],[class*=alert],[class*=toast],[class*=flash]";
const ERROR_CLASS = new RegExp(`(^|[\\s_-])${WORDS.error_classes}`);
const NO_ERROR_CLASS = new RegExp(`(no|without)[_-]${WORDS.error_classes}|:`);
const LEAST_TINT = 10;

// Green means well in every language, and red does not. Only a banner's own colour counts.
function toneByColour(element) {
  if (!element.matches(BANNERS)) return "plain";
  const [red, green, blue, opacity] = (styleOf(element).backgroundColor.match(/^rgba?\((.*)\)/)?.[1] ?? "0,0,0,0")
    .split(",")
    .map(Number);
  if (opacity === 0) return "plain";
  if (green - Math.max(red, blue) >= LEAST_TINT / 2 && green - red >= LEAST_TINT / 2) return "success";
  return red - green >= LEAST_TINT && Math.abs(green - blue) < (red - green) / 3 ? "error" : "plain";
}

function toneOf(element) {
  const words = `${attr(element, "class")} ${attr(element, "id")}`.toLowerCase();
  if (/badge|pill|chip|\btag\b|\bbtn\b/.test(words)) return "none";
  if (ERROR_CLASS.test(words) && !NO_ERROR_CLASS.test(words)) return "error";
  if (/(alert|toast|flash|message|notice)\S*.*(danger|fail)/.test(words)) return "error";
  if (/success/.test(words)) return "success";
  if (/notice|warning/.test(words)) return "warning";
  return /info/.test(words) ? "info" : toneByColour(element);
}

function notices() {
  const found = new Map();
  const note = (element, tone) => {
    if (tone === "none" || !element.isConnected || element.matches(CONTROLS) || element.textContent.length > 1000)
      return;
    if (element.querySelector(`${FIELDS},tr`) || !isShown(element)) return;
    const text = tidy(element.innerText).slice(0, 300);
    if (!/\p{L}{2}/u.test(text)) return;
    const notice = found.get(text) ?? { text, tone, is_alert: false, renewed: false };
    if (tone === "error" || notice.tone === "plain" || (notice.tone === "info" && tone !== "plain")) notice.tone = tone;
    notice.is_alert ||= attr(element, "role") === "alert";
    notice.is_banner ||= element.matches(`${BANNERS},[role=status]`);
    notice.renewed ||= [...since.added].some((added) => holds(added, element));
    found.set(text, notice);
  };
  for (const element of findAll(NOTICES).slice(0, 200))
    note(element, element.closest(CELLS) && toneOf(element) !== "error" ? "none" : toneOf(element));
  for (const element of since.added)
    if (!recordOf(element) && element.childElementCount < 3 && !element.closest(DIALOGS)) note(element, "plain");
  const invalid = findAll("[aria-invalid=true]").filter(isShown);
  const marks = invalid.map((field) => ({ text: `${nameOf(field)} is marked invalid`, tone: "error", is_mark: true }));
  return [...found.values(), ...marks];
}

const asksPassword = () => findAll("input[type=password]").some(isShown);
const LOGOUT = new RegExp(`^${WORDS.logout}$`, "i");
const offersLogout = () => findAll("a,button").slice(0, 500).some((each) => LOGOUT.test(tidy(each.textContent)));

// How many elements read just one of the values, as a cell of a list or the heading of a record's page does.
function countRecords(values) {
  const text = values.length ? document.body.textContent : "";
  const isRecord = (element, value) =>
    isShown(element) && !element.closest(`${NOTICES},${FIELDS}`) && tidy(element.textContent) === tidy(value);
  return values
    .filter((value) => text.includes(value))
    .reduce((sum, value) => sum + holdersOf(value, document).filter((each) => isRecord(each, value)).length, 0);
}

// A dialog that has come up, or a form that offers to send on what was just entered.
function questionAsked(values) {
  const buttonsIn = (box) =>
    findAll("button,input[type=submit],input[type=button],[role=button]", box)
      .filter(isShown)
      .slice(0, 10)
      .map(nameOf);
  const dialog = findAll(DIALOGS).findLast((each) => isShown(each) && !since.dialogs?.has(each));
  if (dialog && "element" in since) {
    const text = tidy(dialog.innerText).slice(0, 300);
    return { text, buttons: buttonsIn(dialog), has_fields: findAll(FIELDS, dialog).some(isShown), is_dialog: true };
  }
  if (!values.length) return null;
  const heading = findAll("h1,h2").filter(isShown).slice(0, 3).map(shownText).join(" / ");
  const hasFields = (form) => findAll(FIELDS, form).some((each) => isShown(each) && !each.matches(`${BOXES},[type=submit]`));
  const forms = findAll("form").filter((form) => !hasFields(form) || (!("element" in since) && attr(form, "method").toLowerCase() === "post"));
  const carrier = forms.find((form) => findAll("input[type=hidden]", form).some((each) => values.includes(each.value)));
  const box = carrier || forms.findLast((form) => buttonsIn(form).length);
  return box ? { text: heading.slice(0, 300), buttons: buttonsIn(box), carries_values: !!carrier, has_fields: hasFields(box) } : null;
}

const MOST_ANSWERS = 4;

// A button may turn into the question, and wait for a second click.
function asksInPlace(button) {
  if (!button?.isConnected || !isShown(button) || button.textContent === since.label) return null;
  const text = tidy(button.innerText);
  asObserved.set(button, { marks: asObserved.get(button)?.marks, text: button.textContent });
  return { text, controls: [describe(button, roleOf(button) || "clickable", () => true)], links: [] };
}

// What has come up since the action and offers a few buttons: a dialog, a strip in the page, or a page of its own.
function cameUp() {
  const buttonsIn = (box) => findAll(CONTROLS, box).filter((each) => isShown(each) && /button/.test(roleOf(each)));
  const isQuestion = (box) =>
    box.isConnected &&
    isShown(box) &&
    buttonsIn(box).length > 0 &&
    buttonsIn(box).length <= MOST_ANSWERS &&
    !findAll(FIELDS, box).some((field) => isShown(field) && roleOf(field) !== "button");
  const dialogs = findAll(`${DIALOGS},[role=tooltip]`).filter((each) => !since.dialogs?.has(each));
  const boxes = "element" in since ? [...since.changes.keys(), ...since.added, ...dialogs] : findAll("form");
  const box = boxes.findLast((each) => isQuestion(each) && !(since.element && holds(each, since.element)));
  if (!box) return asksInPlace(since.element);
  const wide = "element" in since ? box : ancestor(box, "main,[role=main],body");
  return {
    text: tidy(wide.innerText).slice(0, 1000),
    controls: buttonsIn(box).map((each) => describe(each, "button", () => true)),
    links: findAll("a", box).filter(isShown).map((each) => tidy(each.innerText)),
  };
}
