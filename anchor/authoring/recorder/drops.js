// Names what an item was dropped on. Lists make room for it while it is held, so the page is noted when it is taken.

// A right click may land anywhere in a row, and a run needs a text to aim at.
const namedPart = (control) => (roleOf(control) || hasOwnText(control) ? control : leadOf(ancestor(control, ROWS) ?? control) ?? control);

function noteHome(control) {
  const item = dragItemOf(control);
  const others = [...(item.parentElement?.children ?? [])].filter((other) => other !== item && isBuiltLike(other, item));
  return {
    source: dragNameOf(control),
    item,
    list: item.parentElement,
    order: [...(item.parentElement?.children ?? [])].filter((each) => isBuiltLike(each, item)),
    others: others.slice(0, MOST_PLACES).map((other) => ({ other, box: other.getBoundingClientRect() })),
  };
}

// Within its own list, only the outcome shows for sure whose place the item has taken.
function nameOfReplaced({ item, list, order }) {
  const replaced = order[[...(list?.children ?? [])].filter((each) => order.includes(each)).indexOf(item)];
  return replaced && replaced !== item && leadOf(replaced) ? textOf(leadOf(replaced)) : "";
}

// A name that a run would find the same place by, or "".
function nameOfDrop({ source, item, list, others }, x, y) {
  const isAt = (box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  const replaced = others.find(({ box }) => isAt(box))?.other;
  if (replaced && leadOf(replaced)) return textOf(leadOf(replaced));
  const isCarried = (node) => holds(item, node) || ancestor(node, (part) => isFixed(part) && part.textContent === item.textContent);
  const under = document.elementsFromPoint(x, y).find((node) => !isCarried(node));
  const around = under ? chainOf(under, (node) => holds(node, list)).reverse() : [];
  const titles = around.flatMap((node) => [leadOf(node), node.previousElementSibling?.closest(HEADINGS)]);
  const names = [...around.map((node) => attr(node, "aria-label")), ...titles.map((title) => title && textOf(title))];
  const leadsThere = (name) => {
    const places = placesNamed(name, source);
    return places.length === 1 && holds(places[0].box, under) && !holds(places[0].box, list);
  };
  return names.find((name) => name && leadsThere(name)) ?? "";
}
