// Lists whose options have options of their own: trees, and cascading menus with one column for each level.

const POINTS_ONWARD = new RegExp(`(^|[^a-z])${WORDS.later}($|[^a-z])`, "i");
const LEVELS = "ul,[role=menu],[role=listbox]";
const SMALLEST_INDENT = 6;

// A virtual tree drops the rows above, so each row keeps the trail of rows that it was seen under.
const trails = new WeakMap();
// A column does not always say which of its entries the next column belongs to.
const openedInColumn = new WeakMap();

// The whole line of an option, with its arrow.
function lineOf(option) {
  let line = ancestor(option, "[role=treeitem]") || ancestor(option, ENTRIES);
  if (line) return line;
  const isWrapper = (box) => box && !box.matches(LEVELS) && tidy(box.textContent) === tidy(option.textContent);
  for (line = option; isWrapper(parentOf(line));) line = parentOf(line);
  return line;
}

// What is in a line, less the lines that it holds.
const ownParts = remembered((line) =>
  [line, ...findAll("*", line)].filter((part) => isShown(part) && (!line.matches(ENTRIES) || lineOf(part) === line)),
);
const wordsOfLine = (line) => ownParts(line).filter((part) => hasLetters(ownText(part)) && !isIcon(part));
const labelOfLine = (line) => (wordsOfLine(line)[0] ? shownText(wholeOf(wordsOfLine(line)[0])) : "");

// What to press to see a line's options. In a tree that is its arrow, because a press on its words chooses it.
// `above` has the labels that the step itself names as branches; for those any icon after the words will do.
function openerOf(line, above) {
  const [words] = wordsOfLine(line);
  if (!words || line.matches("[aria-expanded=true],[aria-haspopup=false]")) return null;
  const icons = ownParts(line).filter((part) => !hasLetters(part.textContent) && !ancestor(part, BOXES));
  if (line.matches("[role=treeitem]")) {
    const isArrow = (icon) =>
      precedes(icon, words) && (roleOf(icon) === "button" || styleOf(icon).cursor === "pointer");
    const isDrawn = (icon) => icon.matches("svg,i,button") || getComputedStyle(icon, "::before").content !== "none";
    const mayOpen = (icon) => line.hasAttribute("aria-expanded") || icon.matches("button");
    return icons.find((icon) => isArrow(icon) && isDrawn(icon) && mayOpen(icon));
  }
  const said = (icon) =>
    `${attr(icon, "aria-label")} ${attr(icon, "data-icon")} ${attr(icon, "class")} ${ownText(icon)}`;
  const leadsOn = (icon) =>
    POINTS_ONWARD.test(said(icon)) || (icon.matches("svg,i") && above.includes(plain(labelOfLine(line))));
  const isBranch =
    line.matches("[aria-expanded],[aria-haspopup]") || icons.some((icon) => precedes(words, icon) && leadsOn(icon));
  return isBranch ? words : null;
}

function pathsInTree(lines) {
  let trail = trails.get(lines[0])?.slice(0, -1) ?? [];
  return lines.map((line) => {
    const words = wordsOfLine(line)[0] || line;
    const indent =
      Number(attr(line, "aria-level")) * 2 * SMALLEST_INDENT || wholeOf(words).getBoundingClientRect().left;
    trail = [...trail.filter((above) => above.indent < indent - SMALLEST_INDENT), { indent, label: labelOfLine(line) }];
    trails.set(line, trail);
    return trail.map((each) => each.label);
  });
}

const levelOf = remembered((line) => ancestor(parentOf(line), LEVELS) || parentOf(line));

function pathsInColumns(lines) {
  const columns = [...new Set(lines.map(levelOf))];
  const pathOf = (line) => {
    const [holder, before] = [
      ancestor(parentOf(line), (node) => lines.includes(node)),
      columns[columns.indexOf(levelOf(line)) - 1],
    ];
    // The groups of one list lie under each other, and are no levels.
    const isBeside =
      before && before.getBoundingClientRect().right <= levelOf(line).getBoundingClientRect().left + SMALLEST_INDENT;
    if (!holder && !isBeside) return [labelOfLine(line)];
    const isOpen = (other) =>
      attr(other, "aria-expanded") === "true" || openedInColumn.get(before) === labelOfLine(other);
    const parent = holder || lines.find((other) => levelOf(other) === before && isOpen(other));
    const above = parent && pathOf(parent);
    return above && [...above, labelOfLine(line)];
  };
  return lines.map(pathOf);
}

const linesOf = (element) => [...new Set(offeredBy(element).filter(isShown).map(lineOf))].filter(labelOfLine);

// Nothing, for a list with one level.
function listLines(element, steps) {
  const above = steps.map(plain);
  const lines = linesOf(element);
  const isTree = lines.some((line) => line.matches("[role=treeitem]"));
  if (!isTree && !lines.some((line) => line.matches("[aria-expanded]") || openerOf(line, above))) return { lines: [] };
  const paths = isTree ? pathsInTree(lines) : pathsInColumns(lines);
  return {
    lines: lines
      .map((line, index) => ({
        path: paths[index],
        node: idOf(line),
        words: idOf(wholeOf(wordsOfLine(line)[0])),
        opener: isDisabled(line) ? 0 : idOf(openerOf(line, above)),
        disabled: isDisabled(line),
        chosen: markedIn(ownParts(line)).length > 0,
      }))
      .filter((line) => line.path),
  };
}

const noteOpened = (line) => void openedInColumn.set(levelOf(line), labelOfLine(line));
