// Goes from an element that a Playwright locator has found to the control that a person would say was used.

const MOST_ROW_MARKS = 4;
const LONGEST_MARK = 80;

function controlBehind(element, action) {
  const roles = everyControl(() => true);
  const field = action !== "hover" && !roles.has(element) && element.closest("label")?.control;
  if (field && roles.has(field)) return field;
  for (const other of roles.keys()) if (standInFor(other) === element) return other;
  const outer = ancestor(element, (node) => roles.has(node) && roles.get(node) !== "group");
  // A cell of a row that can be clicked is better known by its own text.
  const isLoose = outer && outer !== element && roles.get(outer) === "clickable" && textOf(element);
  return isLoose && textOf(outer) !== textOf(element) ? null : outer;
}

// The texts by which the element's row or card may be known, in their order.
function marksAround(element) {
  const record = recordOf(element);
  const isLeaf = (node) => [...node.childNodes].some((child) => child.nodeType === Node.TEXT_NODE && tidy(child.data));
  const leaves = record && !ancestor(element, MENUS) ? [...record.querySelectorAll("*")].filter(isLeaf) : [];
  return leaves
    .filter((leaf) => !holds(element, leaf) && !holds(leaf, element) && !leaf.closest("button,select") && isShown(leaf))
    .filter((leaf) => leaf.closest("label")?.control !== element || element.matches(BOXES))
    .map((leaf) => textOf(leaf))
    .filter((text) => hasLetters(text) && text.length <= LONGEST_MARK)
    .sort((one, other) => /^\d+$/.test(one) - /^\d+$/.test(other)) // A number may be the row's position.
    .slice(0, MOST_ROW_MARKS);
}

function locate(element, action) {
  const control = controlBehind(element, action);
  const text = control ? "" : textOf(element);
  const target = control || (text && marksOf(text).find(([mark]) => holds(element, mark))?.[0]);
  if (!target) return false;
  return { node: idOf(target), text, marks: marksAround(target), is_in_a_row: !!ancestor(target, ROWS) };
}

// All that Playwright may have put into the name of the element's row.
function recordText(element) {
  const record = ancestor(element, ROWS) || recordOf(element) || element;
  return tidy([record.innerText, ...findAll(CONTROLS, record).map((control) => nameOf(control))].join(" "));
}

const glimpse = (element) => (element ? { ...surroundings(element, false), value: attr(element, "value") } : {});
