// One value in several small fields: the sections of a date or a time, or the boxes of a code.

const PARTS = "[role=spinbutton],input:is(:not([type]),[type=text],[type=tel],[type=number],[type=password])";
const UNITS = ["year", "month", "day", "hour", "minute", "second"];
const namesUnit = (text, unit) => new RegExp(`^${WORDS[`${unit}_section`]}(?!\\p{L})`, "iu").test(text);
const MOST_PARTS = 12;
const WIDEST_PART = 130;
const FEWEST_CODE_BOXES = 4;
const HALF_OF_DAY = /^([ap]\.? ?m\.?|aa?)$/i;

const offersHalves = (field) =>
  field.localName === "select" &&
  field.length <= 3 &&
  [...field.options].some((option) => HALF_OF_DAY.test(option.label));
const isSmall = (field) =>
  offersHalves(field) || (field.matches(PARTS) && (field.offsetWidth <= WIDEST_PART || field.maxLength === 1));
const textIn = (part) =>
  tidy(part.selectedOptions?.[0]?.label ?? part.value ?? part.textContent).replace(/[\u200e\u200f\u2066-\u2069]/g, "");

// A section's range says what it is in any language. Its name or placeholder is asked only where it has none.
function unitsOf(parts) {
  const mostOf = (part) => numberIn(part, "aria-valuemax", "max");
  const hasDate = parts.some((part) => mostOf(part) > 999 || (mostOf(part) >= 28 && mostOf(part) <= 31));
  const units = [];
  for (const part of parts) {
    const [least, most] = [numberIn(part, "aria-valuemin", "min"), mostOf(part)];
    const said = [nameOf(part), attr(part, "placeholder")];
    const next = (first, second) => (units.includes(first) ? second : first);
    if (offersHalves(part) || HALF_OF_DAY.test(textIn(part)) || (least === 0 && most === 1)) units.push("half");
    else if (most > 999) units.push("year");
    else if (most >= 28 && most <= 31) units.push("day");
    else if (most === 59) units.push(next("minute", "second"));
    else if (most === 12 && least !== 0 && hasDate) units.push(next("month", "hour"));
    else if ([11, 12, 23, 24].includes(most)) units.push(next("hour", "half"));
    else {
      const unit = UNITS.find((each) => said.some((text) => namesUnit(text, each)));
      units.push(unit === "month" && units.includes("hour") ? "minute" : unit);
    }
  }
  const isOneMoment = ["month", "minute"].some((unit) => units.includes(unit)) && new Set(units).size === units.length;
  return isOneMoment && units.every(Boolean) ? units : null;
}

// How many characters each box takes. Many libraries cut the text by script, and only draw a box for one.
function sizesOf(parts) {
  const isForOne = (box) => attr(box, "size") === "1" || box.offsetWidth <= 1.6 * box.offsetHeight;
  const areForOne = parts.length >= FEWEST_CODE_BOXES && parts.every(isForOne);
  const sizes = parts.map((box) =>
    box.maxLength > 0 && box.maxLength < parts.length ? box.maxLength : areForOne ? 1 : box.maxLength,
  );
  return sizes.every((size) => size > 0 && size <= 6) ? sizes : null;
}

// The parts of a box that holds nothing else to fill in.
const partsIn = remembered((box) => {
  const fields = [...box.querySelectorAll(`${FIELDS},[role=spinbutton]`)];
  if (fields.length > 2 * MOST_PARTS || box.matches("tr,tbody,table,body")) return null;
  const parts = fields.filter(
    (field) => isShown(field) && !field.closest("[aria-hidden=true]") && !field.querySelector(PARTS),
  );
  if (parts.length < 2 || parts.length > MOST_PARTS || !parts.every(isSmall)) return null;
  const units = unitsOf(parts);
  if (units) return { parts, units };
  // Boxes with words between them, or under each other, are separate fields.
  const [first, second] = parts.map((part) => part.getBoundingClientRect());
  if (second.top >= first.bottom) return null;
  const between = new Range();
  between.setStartAfter(parts[0]);
  between.setEndBefore(parts.at(-1));
  const sizes = !hasLetters(between.toString()) && sizesOf(parts);
  return sizes ? { parts, sizes } : null;
});

function boxOfPart(part) {
  if (!isSmall(part)) return null;
  let box = null;
  for (
    let node = part.parentElement, depth = 0;
    node && node !== document.body && depth < 4;
    node = node.parentElement, depth++
  ) {
    const parts = partsIn(node)?.parts ?? [];
    if (parts.includes(part) && parts.length > (box ? partsIn(box).parts.length : 0)) box = node;
    if (box?.matches("fieldset")) break;
  }
  return box;
}

// The sections may come with an unseen input, which has the label and carries the value into the form.
function boxForUnseen(field) {
  if (!field.matches("input[aria-hidden=true],input[hidden]") || !labelOf(field)) return null;
  const section = field.parentElement?.querySelector("[role=spinbutton]");
  return section && boxOfPart(section);
}

// The box whose parts a control stands for: itself, its stand-in, or the one that it is the first part of.
function partedBox(element) {
  if (!element.matches(PARTS)) return partsIn(element) && element;
  const box = boxOfPart(element);
  const { parts, units } = box ? partsIn(box) : { parts: [] };
  // "Digit 1" and "Digit 2" are one field. "Width" and "Height" are two, however small.
  const called = (part) => (nameOf(part) || attr(part, "placeholder")).replace(/[^\p{L}]/gu, "");
  const areApart = !units && parts.every(called) && new Set(parts.map(called)).size === parts.length;
  return boxForUnseen(element) || (parts[0] === element && !areApart ? box : null);
}

function nameOfParts(box) {
  const count = partsIn(box).parts.length;
  for (
    let node = box, depth = 0;
    node && partsIn(node)?.parts.length === count && depth < 3;
    node = node.parentElement, depth++
  ) {
    const label = referenced(node, "aria-labelledby")[0] || labelsByTarget(node.getRootNode()).get(attr(node, "id"));
    const name = label ? textOf(label) : attr(node, "aria-label") || (node.matches("fieldset") && ownHeading(node));
    if (name) return name;
  }
  return "";
}

// Each such box is a control too, unless one of its fields already goes by its name.
function partedFields(declared) {
  const boxes = new Set(declared.map(boxOfPart).filter(Boolean));
  for (const field of declared) boxes.delete(boxForUnseen(field));
  return [...boxes].filter((box) => {
    const [first] = partsIn(box).parts;
    const name = nameOfParts(box) || nearbyText(box, "textbox");
    const own = nameOf(first) || nearbyText(first, "textbox");
    return name ? name !== own : !own;
  });
}

// The legend or the text before a row of boxes names the whole, for which the first box stands.
function cluesOfPart(part) {
  const box = !nameOf(part) && boxOfPart(part);
  const first = box && partsIn(box).parts[0];
  return first && first !== part && labelBeside(part, "textbox") === labelBeside(first, "textbox")
    ? { near: "" }
    : null;
}

function listParts(element) {
  const box = partedBox(element);
  const { parts, units, sizes } = partsIn(box);
  return {
    box: idOf(box),
    parts: parts.map((part, index) => ({
      node: idOf(part),
      unit: units?.[index],
      size: sizes?.[index],
      text: textIn(part),
      number: /^\d+$/.test(textIn(part)) ? Number(textIn(part)) : numberIn(part, "aria-valuenow"),
      short:
        units?.[index] === "year" &&
        (part.maxLength === 2 || /^y{2}$/i.test(attr(part, "placeholder") || textIn(part))),
      // An empty section may show "AM" as its placeholder.
      chosen: part.matches("input,select,[aria-valuenow]") || /^[ap]\W*m/i.test(attr(part, "aria-valuetext")),
      numeric: part.type === "number",
      readonly: !!part.readOnly || attr(part, "aria-readonly") === "true",
    })),
  };
}

// False if the page sends the focus elsewhere. A field may open its calendar on the focus, and draw itself anew.
async function focusPart(part) {
  const isEntering = !holds(boxOfPart(part) ?? part, focusedElement());
  part.focus();
  if (isEntering) await nextFrames();
  part.select?.();
  return holds(part, focusedElement()) || focusedElement().isContentEditable;
}

function readParts(element) {
  if (element.matches(PARTS) && !boxForUnseen(element)) return null;
  const box = partedBox(element);
  const { parts, units } = partsIn(box);
  const drawn = tidy(box.textContent).replace(/[\u200e\u200f\u2066-\u2069]/g, "");
  const value = parts[0].matches("input") ? parts.map(textIn).join(units ? " " : "") : drawn;
  return { value, sent: [...parts.map(textIn), element.value].filter(Boolean) };
}

WIDGETS.push({
  kind: "parts",
  is: (element) => !!partedBox(element),
  standIn: boxForUnseen,
  controls: partedFields,
  clues: cluesOfPart,
  name: (element) => (partsIn(element) ? nameOfParts(element) : ""),
  read: readParts,
  calls: { listParts, focusPart },
});
