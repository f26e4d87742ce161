// The items of a list, which may be cards in any number of wrappers.

const LISTS = "ul,ol,[role=list]";
const NOT_AN_ITEM = `${HEADINGS},${UNSPOKEN},${MENUS},button`;

function unwrapped(element) {
  let box = element;
  while (box.childElementCount === 1 && !box.matches(`${LISTS},${ROWS}`) && !hasOwnText(box))
    box = box.firstElementChild;
  return box;
}

// Kept between calls, so that a list that grows is not examined anew each time.
const knownCards = new WeakSet();

function isCard(element) {
  if (knownCards.has(element)) return true;
  const core = unwrapped(element);
  const neighbours = [element.previousElementSibling, element.nextElementSibling].filter(Boolean);
  const hasTwin = () => neighbours.some((other) => arePeers(core, unwrapped(other)));
  const isOne =
    isRecord(element) || core.matches(ROWS) || (hasSeveralChildren(core) && !isButtonBar(core) && hasTwin());
  if (isOne && !element.matches(NOT_AN_ITEM)) knownCards.add(element);
  return knownCards.has(element);
}

const isButtonBar = (box) => elementsIn(box).every((child) => child.matches("button,a"));

// A featured or sold-out card differs a little from the others.
function resembles(element, card) {
  const [one, other] = [unwrapped(element), unwrapped(card)];
  if (element.localName !== card.localName || !hasLetters(element.textContent)) return false;
  const sharesAClass = (a, b) => [...a.classList].some((name) => b.classList.contains(name));
  if (sharesAClass(element, card) || sharesAClass(one, other)) return true;
  const heading = card.querySelector(HEADINGS);
  if (heading) return !!element.querySelector(heading.localName);
  return !element.className && !card.className && shapeOf(one).first === shapeOf(other).first && !isButtonBar(one);
}

function isDrawnAsCard(element) {
  const style = styleOf(element);
  const isBoxed = style.boxShadow !== "none" || (parseFloat(style.borderLeftWidth) && parseFloat(style.borderTopWidth));
  return !!isBoxed || element.matches(ROWS) || !!element.querySelector(HEADINGS);
}

// Cards may be dealt into rows or columns, and a long list into several lists. Those are not the items.
function ungrouped(items) {
  const membersOf = (item) => (unwrapped(item).matches(LISTS) ? elementsIn(unwrapped(item)) : elementsIn(item));
  if (items.every((item) => !item.matches(ROWS) && unwrapped(item).matches(LISTS))) return items.flatMap(membersOf);
  const inner = (item) =>
    hasSeveralChildren(item) ? item : ancestor(unwrapped(item), (box) => box === item || hasSeveralChildren(box));
  const group = inner(items[0]);
  const model = hasSeveralChildren(group) && unwrapped(group.firstElementChild);
  if (!model || !hasSeveralChildren(model) || group.matches(ROWS)) return items;
  const isModel = (box) =>
    arePeers(model, unwrapped(box)) ||
    (!!model.className && unwrapped(box).matches(`.${CSS.escape(model.classList[0] ?? "_")}`));
  const isSideBySide = rectOf(group.children[0]).right <= rectOf(group.children[1]).left + 1;
  // The fields of a card are alike too, but their labels repeat from card to card.
  const label = (box) => tidy(unwrapped(box).firstElementChild?.textContent);
  const hasLabels =
    items.length > 1 && !!label(model) && label(model) === label(inner(items[1]).firstElementChild ?? items[1]);
  if (hasLabels || !(isDrawnAsCard(model) || (isSideBySide && model.className && !isDrawnAsCard(group)))) return items;
  const cardsIn = (item) =>
    isModel(item) && !isModel(inner(item).firstElementChild ?? item.parentElement) ? [item] : elementsIn(inner(item));
  return items.every((item) => !hasOwnText(item) && cardsIn(item).every(isModel)) ? items.flatMap(cardsIn) : items;
}

// A last row that holds one card does not look like the full row above it.
function cardsOfShortRows(children) {
  const areRows = children.length > 1 && children.every((child) => !child.matches(`${NOT_AN_ITEM},${LISTS}`));
  const cards = areRows ? ungrouped(children) : children;
  return cards === children ? [] : cards;
}

// The cards that are this box's own children, or none.
function cardsOf(box) {
  const children = elementsIn(box);
  const cards = children.filter(isCard);
  if (cards.length < 2) return cardsOfShortRows(children);
  const isItem = (child) => knownCards.has(child) || (!child.matches(NOT_AN_ITEM) && resembles(child, cards[0]));
  return ungrouped(children.filter(isItem));
}

// The items of a list are its repeated children, however deep the wrappers go.
function itemsOf(element) {
  const box = unwrapped(element);
  if (box !== element && box.matches(ROWS)) return [box];
  const cards = box.matches(LISTS) ? [] : cardsOf(box);
  if (cards.length) return cards;
  const children = elementsIn(box).filter((child) => !child.matches(NOT_AN_ITEM));
  if (box.matches(LISTS) || !children.length)
    return children.length || box === element || box.matches(LISTS) ? children : [box];
  const inner = children.filter((child) => hasSeveralChildren(unwrapped(child)) && !isButtonBar(unwrapped(child)));
  const areAlike = children.length > 1 && children.every((child) => child.localName === children[0].localName);
  // With one record, the wrappers end in its card.
  if (box !== element && box.querySelector(`:scope > :is(${HEADINGS})`) && !inner.length && !areAlike) return [box];
  return inner.length === 1 ? itemsOf(inner[0]) : ungrouped(children);
}
