// Dragging: the item that a text stands for, the place that another names, and where the item is afterwards.

const DRAG_ITEMS = `[draggable=true],[aria-roledescription],${ROWS}`;
const DRAG_LISTS = "ul,ol,tbody,[role=list],[role=listbox],[role=rowgroup]";
const ONE_LINE_PIXELS = 40;
const TALLEST_CARD_PIXELS = 120;
const MOST_PLACES = 60;
const HANDLE_NAME = new RegExp(WORDS.drag_handles, "i");

const isBuiltLike = (one, other) =>
  one.localName === other.localName && one.classList[0] === other.classList[0] && attr(one, "role") === attr(other, "role");
const isStyledLike = (one, other) =>
  isBuiltLike(one, other) && ["fontWeight", "fontSize"].every((key) => styleOf(one)[key] === styleOf(other)[key]);
const wordedParts = (box) => [box, ...findAll("*", box)].filter((part) => hasLetters(ownText(part)) && isShown(part));
const showsGrab = (part) => /grab|move/.test(styleOf(part).cursor);
const leadOf = (box) => wordedParts(box)[0];

// From the element up to the last ancestor that `isTooWide` lets pass.
function chainOf(element, isTooWide) {
  const chain = [element];
  for (let node = parentOf(element); node && node !== document.body && !isTooWide(node); node = parentOf(node))
    chain.push(node);
  return chain;
}

// Whether chain[at] is one of several: a sibling holds its own counterpart of chain[0].
function hasParallel(chain, at) {
  const leadsDown = (node, depth) =>
    depth ? isBuiltLike(node, chain[depth]) && elementsIn(node).some((child) => leadsDown(child, depth - 1)) : isStyledLike(node, chain[0]);
  const box = chain[at].getBoundingClientRect();
  const isPieceOfALine = (other) => box.height < ONE_LINE_PIXELS && Math.abs(other.getBoundingClientRect().top - box.top) < box.height;
  const others = [...(chain[at].parentElement?.children ?? [])].filter((other) => other !== chain[at] && isShown(other));
  return !chain[at].matches(`${HEADINGS},${CELLS}`) && others.some((other) => leadsDown(other, at) && !isPieceOfALine(other));
}

// The card or row that moves when the element is dragged.
function dragItemOf(element) {
  const hasOtherTitle = (node) => findAll(HEADINGS, node).some((title) => precedes(title, element) && !holds(title, element));
  const isAColumn = (node) => node.matches(`${REGIONS},${DRAG_LISTS}`) || hasOtherTitle(node);
  const chain = chainOf(element, (node) => isAColumn(node) && !node.matches(DRAG_ITEMS));
  const worded = chain.filter(leadOf);
  const isLow = (node) => node.offsetHeight < element.offsetHeight + TALLEST_CARD_PIXELS;
  return (
    worded.find((node) => node.matches(DRAG_ITEMS)) ||
    worded.findLast(showsGrab) ||
    worded.find((node) => isLow(node) && hasParallel(chain, chain.indexOf(node))) ||
    worded.findLast((node) => isLow(node) && node.textContent.trim() === worded[0].textContent.trim()) ||
    element
  );
}

const dragNameOf = (source) => leadOf(source) || leadOf(dragItemOf(source)) || source;

// `is_item`: another item of the source's kind. `is_list`: one of several places that keep such items.
function placeAt(mark, source) {
  const [item, name] = [dragItemOf(source), dragNameOf(source)];
  const other = dragItemOf(mark);
  if (holds(item, mark)) return null;
  if (isStyledLike(mark, name) && isBuiltLike(other, item) && !holds(other, item)) return { box: other, is_item: true };
  const row = item.closest("tr");
  if (mark.closest("th") && row && row !== item && row.closest("table") === mark.closest("table"))
    return { box: row.cells[mark.closest("th").cellIndex] ?? mark, is_list: true };
  const chain = chainOf(mark, () => false);
  const apart = chain.filter((node) => !holds(node, item));
  if (!apart.length) return { box: mark, is_list: true };
  const own = apart.find((node, at) => node.matches(DRAG_ITEMS) || hasParallel(chain, at));
  if (own) return { box: own, is_list: hasParallel([own], 0) && holds(own.parentElement, item) };
  const [widest, shared] = [apart.at(-1), chain[apart.length]];
  // Titles and lists may take turns, with no box around each pair.
  const isBareTitle = mark.closest(HEADINGS) && holds(mark.closest(HEADINGS), widest);
  const titles = elementsIn(widest.parentElement).filter((each) => isStyledLike(each, widest));
  if (isBareTitle && titles.length > 1 && widest.nextElementSibling) return { box: widest.nextElementSibling, is_list: true };
  if (shared && leadOf(shared) === leadOf(mark) && hasParallel(chain, apart.length)) return { box: shared, is_list: true };
  const led = apart.filter((node) => node === mark || leadOf(node) === leadOf(mark));
  return { box: apart.find((node) => node.matches(REGIONS)) ?? led.at(-1) };
}

const shownMarks = (text) =>
  marksOf(text).filter(([mark, match]) => isShown(mark) && match < Match.WORDS);

// The same place may be named twice, by a heading and by a label. A heading outranks a badge that says the same.
function placesNamed(text, source) {
  const marks = shownMarks(text);
  const labelled = findAll("[aria-label],[title]").filter(
    (box) => isShown(box) && [attr(box, "aria-label"), attr(box, "title")].map(plain).includes(plain(text)),
  );
  // A heading may count its items.
  const counting = findAll(HEADINGS).filter(
    (title) => isShown(title) && plain(textOf(title)).replace(/\s+\d+$/, "") === plain(text) && !/\d$/.test(text),
  );
  const whole = marks.filter(([, match]) => match === Match.WHOLE).map(([mark]) => mark);
  const titles = marks.map(([mark]) => mark).filter((mark) => mark.closest(`${HEADINGS},th`));
  const tiers = [[...titles.filter((mark) => whole.includes(mark)), ...labelled], whole, titles, counting];
  const places = tiers
    .map((tier) => tier.map((mark) => (labelled.includes(mark) && !holds(mark, source) ? { box: mark } : placeAt(mark, source))).filter(Boolean))
    .find((tier) => tier.length) ?? [];
  return places.filter((place, at) => !places.some((other, n) => holds(other.box, place.box) && (other.box !== place.box || n < at)));
}

const idOfPlace = (box) => [attr(box, "id"), ...TEST_IDS.map((name) => attr(box, name))].find(Boolean) ?? "";

// The headings and labels that could be dropped on, for finding one that has been renamed.
function titledPlaces(source) {
  const titles = findAll(HEADINGS).filter(isShown).slice(0, MOST_PLACES);
  const headed = titles.map((title) => ({ name: textOf(title), place: placeAt(title, source) }));
  const labelled = findAll("[aria-label]:is(section,ul,ol,div)").filter(isShown).slice(0, MOST_PLACES);
  return [...headed, ...labelled.map((box) => ({ name: attr(box, "aria-label"), place: { box } }))]
    .filter(({ name, place }) => name && place && !place.is_item)
    .map(({ name, place }) => ({ name, node: idOf(place.box), id: idOfPlace(place.box) }));
}

let dragPlan = null;

function findDrop(source, text) {
  const places = placesNamed(text, source);
  dragPlan = places.length === 1 ? { source, item: dragItemOf(source), ...places[0] } : null;
  const found = { count: places.length, titled: titledPlaces(source), name: textOf(dragNameOf(source)) };
  if (!dragPlan) return found;
  const { box, item } = dragPlan;
  const own = (part) => [...part.attributes].filter(({ name }) => /^(id|data-.*)$/.test(name)).map(({ value }) => value);
  const markup = (part) => tokensIn(part.outerHTML.slice(0, LONGEST_MARKUP));
  const fellows = elementsIn(item.parentElement).filter((other) => other !== item);
  const common = new Set(fellows.slice(0, 12).flatMap(markup));
  const [from, to] = [item.getBoundingClientRect(), box.getBoundingClientRect()];
  dragPlan.is_later = fellows.includes(box) && precedes(item, box);
  dragPlan.is_across = fellows.includes(box) && Math.abs(from.top - to.top) < from.height / 2;
  return {
    ...found,
    node: idOf(box),
    id: idOfPlace(box),
    is_item: !!dragPlan.is_item,
    is_list: !!dragPlan.is_list,
    holds_it: holds(box, item),
    ids: tokensIn([box, listInside(box, item)].flatMap(own).join(" ")),
    row: markup(item),
    row_only: fellows.length ? markup(item).filter((token) => !common.has(token)) : tokensIn(own(item).join(" ")),
    page: [...markup(item.parentElement ?? item), ...markup(dragPlan.is_item ? box.parentElement : box), ...markup(ancestor(item, (node) => holds(node, box)) ?? item)],
  };
}

// An item may move only by its handle.
function takeHold(source) {
  const isGrip = (part) => showsGrab(part) || part.matches("[draggable=true]:not(a,img)");
  const item = dragItemOf(source);
  const parts = findAll("*", item).filter(isShown);
  const isNamedSo = (part) =>
    !leadOf(part) && (attr(part, "aria-roledescription") || HANDLE_NAME.test(`${attr(part, "class")} ${nameOf(part)}`));
  const grip = isGrip(source) || !leadOf(source) ? source : parts.find(isGrip) || parts.find(isNamedSo) || source;
  if (!isStillInItsRecord(source) || !readsAsObserved(source)) return { problem: "changed" };
  const point = reach(grip);
  const box = item.getBoundingClientRect();
  if (dragPlan) dragPlan.offset = [point.x - box.left - box.width / 2, point.y - box.top - box.height / 2];
  return point;
}

// A column's title is often outside the part that takes the items.
function listInside(box, item) {
  const home = item.parentElement;
  if (!home || isBuiltLike(box, home) && (box.classList.length || box.localName !== "div")) return box;
  const parts = findAll("*", box).filter((part) => isRendered(part) && !part.closest(HEADINGS) && !holds(item, part));
  const hasOtherText = (part) => hasOwnText(part) || (leadOf(part) && leadOf(part) === leadOf(box));
  return parts.find((part) => isBuiltLike(part, home) && !hasOtherText(part) && !isBuiltLike(part, item)) ||
    parts.find((part) => part.matches(DRAG_LISTS)) || box;
}

// Some lists go by the pointer and some by the middle of the item, and most make room once it is past the other's middle.
function pointOnItem(other) {
  const { is_later, is_across, offset } = dragPlan;
  const area = other.getBoundingClientRect();
  const way = is_later ? 1 : -1;
  const within = (shift, least, most) => Math.max(least, Math.min(most, shift));
  const along = (shift, size) => way * size * within((way * shift) / size + 0.2, 0.15, 0.4);
  const beside = (shift, size) => size * within(shift / size, -0.4, 0.4);
  const x = area.left + area.width / 2 + (is_across ? along : beside)(offset[0], area.width);
  const y = area.top + area.height / 2 + (is_across ? beside : along)(offset[1], area.height);
  return { area, x, y, from: is_across ? { x: x - 2 * way, y } : { x, y: y - 2 * way } };
}

// `from` is where the pointer enters. Some lists notice an item only over one of their own.
function pointIn(box) {
  if (dragPlan.is_item) return pointOnItem(box);
  const list = listInside(box, dragPlan.item);
  const area = list.getBoundingClientRect();
  const x = area.left + area.width / 2;
  const last = elementsIn(list).findLast((child) => isShown(child) && isBuiltLike(child, dragPlan.item));
  const end = last && Math.min(last.getBoundingClientRect().bottom, area.bottom);
  // Dropped on one of the items there, it might be put inside that one.
  const y = last ? Math.min(area.bottom - 3, end + last.offsetHeight / 2) : area.top + area.height / 2;
  return { area, x, y, from: { x, y: last ? Math.min(y - 2, end - last.offsetHeight / 5) : y - 2 } };
}

// Asked while the item is held, since picking it up moves other things. `earlier` is kept if it is still right.
function dropPoint(box, earlier) {
  let point = pointIn(box);
  const isIn = ({ x, y }, { left, right, top, bottom }) => x >= left && x <= right && y >= top && y <= bottom;
  if (earlier && isIn(earlier, point.area)) return earlier;
  const isInView = ({ x, y }) => document.elementsFromPoint(x, y).some((hit) => holds(box, hit) || holds(hit, box) && !point.area.height);
  for (const block of ["nearest", "center", "end"]) {
    if (isInView(point)) break;
    box.scrollIntoView({ block, inline: block === "nearest" ? block : "center", behavior: "instant" });
    point = pointIn(box);
  }
  return isInView(point) ? { x: point.x, y: point.y, from: point.from } : { problem: "hidden" };
}

// The page may have drawn both anew, so they are found again by their names.
function placing(name, text) {
  const copies = shownMarks(name).filter(([, match]) => match === Match.WHOLE).map(([mark]) => mark);
  const kept = dragPlan?.source.isConnected && isShown(dragPlan.source) ? dragPlan.source : null;
  const source = kept && textOf(dragNameOf(kept)) === name ? kept : copies[0];
  if (!source) return { is_shown: false };
  const item = dragItemOf(source);
  const isKept = dragPlan?.box.isConnected && (!dragPlan.is_item || hasWords(plain(dragPlan.box.textContent), plain(text)));
  const box = isKept ? dragPlan.box : placesNamed(text, source)[0]?.box;
  const fellows = elementsIn(item.parentElement).filter(isShown);
  const before = wordedParts(document.body).filter((part) => precedes(part, item) && !holds(part, item));
  return {
    is_shown: true,
    inside: box ? new Set([item, ...copies.map(dragItemOf)].filter((each) => holds(box, each))).size : 0,
    side: fellows.includes(box) ? fellows.indexOf(item) - fellows.indexOf(box) : 0,
    after: ownText(before.at(-1) ?? document.body),
    content: box ? digestOf(box.textContent) : 0,
  };
}
