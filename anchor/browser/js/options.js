// Custom drop-downs: what they offer, what they hold, and where to press them.

const ENTRIES = "[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem]";
const BOXES = "input[type=radio],input[type=checkbox],[role=radio],[role=checkbox]";
const REMOVES = new RegExp(`${WORDS.removes}|^[×✕✖⨯x]$`, "i");
const LONGEST_CHIP = 80;

const ownText = (element) =>
  tidy([...element.childNodes].map((node) => (node.nodeType === Node.TEXT_NODE ? node.data : "")).join(" "));
const hasOwnText = (element) => !!ownText(element);
const shownTexts = (box) =>
  findAll(box ? "*" : "body *, :host *", box).filter((part) => hasOwnText(part) && isShown(part));
const listed = (elements) =>
  [...new Set(elements)]
    .filter((element) => isShown(seenAs(element)))
    .map((element) => describe(element, roleOf(element) || "clickable", () => true));

// A group is called by its legend, or by the text in it that belongs to none of its boxes.
function groupName(group) {
  const declared =
    referenced(group, "aria-labelledby")
      .map((label) => textOf(label))
      .join(" ") ||
    attr(group, "aria-label") ||
    ownHeading(group);
  if (declared) return declared;
  const first = shownTexts(group)[0];
  const box = group.querySelector(BOXES);
  return first && box && precedes(first, box) && !first.contains(box) && !first.closest("label")?.control
    ? ownText(first)
    : "";
}

// A drop-down with no role shows its value, and has its name beside it. It is looked for only by that name.
function unmarkedDropDowns(labels, controls) {
  const isTaken = (label) =>
    controls.some(
      (control) =>
        takesValue(control.role) && !control.hidden && plain(control.name || control.near).includes(plain(label)),
    );
  const opensList = (part) =>
    part.matches("[aria-haspopup],[aria-expanded]") ||
    (part.nextElementSibling?.childElementCount > 1 && !isShown(part.nextElementSibling)) ||
    (!roleOf(part) &&
      !part.parentElement?.matches("form") &&
      !!part.parentElement?.querySelector(":scope > input[type=hidden]"));
  return labels
    .filter((label) => !isTaken(label))
    .flatMap(marksOf)
    .flatMap(([mark, match]) => {
      const beside = match === Match.WHOLE && !mark.closest(`${HEADINGS},${CONTROLS}`) && valueNamedBy(mark);
      if (beside?.nodeType !== Node.ELEMENT_NODE || findAll(FIELDS, beside).some(isShown)) return [];
      const pressed = [beside, ...findAll("*", beside)].find(
        (part) => isShown(part) && (roleOf(part) ? roleOf(part) === "button" : isClickable(part)),
      );
      return pressed && !isSubmit(pressed) && opensList(pressed) ? [[pressed, textOf(mark)]] : [];
    });
}

// A field that names itself "Select date" or "Slider" is called by the text before it, if it is alone there.
function fieldsNamedByText(labels, roles) {
  const named = new Map();
  for (const label of labels) {
    for (const [mark, match] of marksOf(label)) {
      const isFree =
        match === Match.WHOLE && !mark.closest(`${HEADINGS},${CONTROLS}`) && !mark.closest("label")?.control;
      const beside = isFree && valueNamedBy(mark);
      if (beside?.nodeType !== Node.ELEMENT_NODE) continue;
      const fields = [beside, ...findAll(CONTROLS, beside)].filter(
        (field) => takesValue(roles.get(field)) && isShown(seenAs(field)) && attr(field, "aria-hidden") !== "true",
      );
      const [field] = fields;
      if (fields.length === 1 && !labelOf(field) && !referenced(field, "aria-labelledby").length)
        named.set(field, label);
    }
  }
  return named;
}

// Each text that was there before a list was opened, and whether it could be read. A closed list may only be transparent.
let beforeList = new WeakMap();

function beginList() {
  beforeList = new WeakMap(shownTexts().map((part) => [wholeOf(part), isReadable(part)]));
}

const hasAppeared = (part) => !beforeList.has(wholeOf(part)) || (!beforeList.get(wholeOf(part)) && isReadable(part));

function ownedLists(element) {
  const seen = seenAs(element);
  const parts = [element, seen, ...seen.querySelectorAll("[aria-controls],[aria-owns]")];
  return [seen, ...parts.flatMap((part) => [...referenced(part, "aria-controls"), ...referenced(part, "aria-owns")])];
}

// The box that a person takes for the widget: the field with its chips and buttons, and no other field.
function frameOf(element) {
  let box = seenAs(element);
  const isAnother = (field) =>
    isShown(field) && !holds(box, field) && !holds(field, box) && !field.matches("[aria-hidden=true]");
  for (let depth = 0; depth < 3; depth++) {
    const outer = parentOf(box);
    if (
      !outer ||
      outer.matches(`body,main,tr,${REGIONS}`) ||
      findAll(`${FIELDS},[role=combobox]`, outer).some(isAnother)
    )
      break;
    box = outer;
  }
  return box;
}

const isRemover = (element) =>
  !isSubmit(element) &&
  !addressOf(attr(element, "href")) &&
  (element.matches("a,button,svg,i,[role=button]") || isClickable(element)) &&
  isShown(element) &&
  [attr(element, "aria-label"), attr(element, "title"), attr(element, "class"), ownText(element)].some((words) =>
    REMOVES.test(words),
  );

// A chosen value shown as a tag with a button that takes it away.
function chipsOf(element) {
  const chips = new Map();
  for (const remover of findAll("*", frameOf(element)).filter(isRemover)) {
    const chip = ancestor(
      parentOf(remover),
      (node) =>
        hasLetters(tidy(spokenText(node, false, remover))) &&
        (node.matches("a:not([href])") || !node.matches(CONTROLS.replace(/,\[role=(option|button)\]/g, ""))),
    );
    const label = chip && tidy(spokenText(chip, false, remover));
    if (chip && !holds(chip, editorOf(element)) && label.length <= LONGEST_CHIP)
      chips.set(chip, { label, remover: idOf(remover) });
  }
  return chips;
}

function entriesOf(element) {
  const popups = ownedLists(element);
  return findAll(ENTRIES).filter((entry) => popups.some((popup) => holds(popup, entry)));
}

// What can be picked now: a group's own boxes, or the entries of whatever list the control has opened.
function offeredBy(element) {
  const boxes = findAll(BOXES, element).filter((box) => !ancestor(box, ENTRIES) && !isTwin(box));
  if (boxes.length) return boxes;
  const chips = [...chipsOf(element).keys()];
  const usable = (entry) => isShown(entry) && !chips.includes(entry);
  const own = entriesOf(element).filter(usable);
  if (own.length) return own;
  // Of the rest, only what has appeared since the list was asked to open can belong to it.
  const appeared = shownTexts()
    .map(wholeOf)
    .filter((part) => hasAppeared(part) && !part.matches("[role=status],[aria-live]"));
  const entries = appeared.map((part) => ancestor(part, ENTRIES)).filter(Boolean);
  return entries.length ? entries.filter(usable) : appeared.filter((part) => !chips.some((chip) => holds(chip, part)));
}

// `lead` is an entry's first piece of text, which a description or a count may follow.
const listChoices = (element) =>
  [...new Set(offeredBy(element))]
    .filter((entry) => isShown(seenAs(entry)))
    .map((entry) => {
      const first = hasOwnText(entry) ? entry : shownTexts(entry)[0];
      const lead =
        first && wholeOf(first) === first && !first.querySelector("mark,b,strong,em,u") ? ownText(first) : "";
      const control = listed([entry])[0];
      return {
        control: { ...control, value: control.value || attr(entry, "data-value") || attr(entry, "value") },
        lead,
      };
    });

const markedIn = (entries) => entries.filter((entry) => entry.matches("[aria-selected=true],[aria-checked=true]"));
const takesSeveral = (entry) =>
  !!ancestor(entry, "[aria-multiselectable=true]") || entry.matches("[role=menuitemcheckbox]");

// Texts that are drawn in the same way, as chips with no button are.
function textsAlike(parts) {
  const groups = new Map();
  for (const part of parts.filter(
    (part) => hasLetters(ownText(part)) && isReadable(part) && !part.matches("[aria-hidden=true]"),
  )) {
    const look = [part, parentOf(part)].map((node) => `${node.localName} ${node.classList[0]}`).join();
    groups.set(look, [...(groups.get(look) ?? []), ownText(part)]);
  }
  return [...groups.values()];
}

// `labels` is there only where the widget itself says what is chosen; otherwise there are its chips and its texts.
function readChoice(element) {
  const state = readValue(element);
  const open = findAll(ENTRIES).filter(
    (entry) =>
      isShown(entry) &&
      takesSeveral(entry) &&
      shownTexts(entry)
        .concat(entry)
        .some((part) => hasOwnText(part) && hasAppeared(part)),
  );
  const frame = frameOf(element);
  const popups = ownedLists(element).slice(1);
  const isOutsideLabel = (part) => !part.closest("label") || holds(valueBoxIn(part.closest("label"), element), part);
  const texts = [seenAs(element), ...shownTexts(seenAs(element).matches("input") ? frame : seenAs(element))].filter(
    (part) => isOutsideLabel(part) && !popups.some((popup) => holds(popup, part)),
  );
  return {
    ...state,
    labels: state.labels ?? (open.length ? markedIn(open).map(nameOf) : undefined),
    multiple:
      !!element.multiple ||
      !!element.querySelector("[type=checkbox],[role=checkbox]") ||
      entriesOf(element).some(takesSeveral) ||
      open.length > 0,
    hidden_values: [...(formOf(element) || frame).querySelectorAll("input[type=hidden]")]
      .slice(0, 200)
      .map((field) => [field.name, field.value]),
    own_field:
      [element.previousElementSibling, element.nextElementSibling].find((other) => other?.matches("input[type=hidden]"))
        ?.name ?? null,
    chips: [...chipsOf(element).values()],
    texts: texts.map(ownText).filter(Boolean),
    alike: textsAlike(texts),
    expanded: [element, seenAs(element)].some((part) => attr(part, "aria-expanded") === "true"),
  };
}

// Where a press opens the list. The middle of a multi-select may be a chip, so its own text field comes first.
function handleOf(element) {
  const seen = seenAs(element);
  const inner = findAll("input:not([type=hidden],[type=checkbox],[type=radio])", seen);
  return idOf(
    [...inner, element, parentOf(seen)].find((part) => isShown(seenAs(part)) && freePoint(part).x !== undefined) ||
      element,
  );
}

// The button at the end of a field, which opens its list or its calendar.
const buttonsBeside = (element) =>
  listed(findAll("button,[role=button]", frameOf(element)).filter((button) => !isSubmit(button) && !isRemover(button)));

// The buttons of a panel that a field has opened.
const buttonsOpened = () =>
  listed(
    shownTexts()
      .filter((part) => hasAppeared(part) && !ancestor(part, "dialog:modal,[aria-modal=true]"))
      .map((part) => ancestor(part, "button,[role=button]"))
      .filter(
        (button) =>
          button && !isSubmit(button) && ancestor(button, (node) => /absolute|fixed/.test(styleOf(node).position)),
      ),
  );
