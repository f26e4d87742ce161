// Which tables and lists there are, and which one a heading, a label or a selector means.

const SIDE_PANELS = "aside,[role=complementary]";
const DENIAL = new RegExp(`^${WORDS.denial}(?!\\p{L})`, "iu");
const LOWEST_RANK = 7;

const identifierOf = (node) =>
  (node?.nodeType === Node.ELEMENT_NODE && [...TEST_IDS, "id"].map((name) => attr(node, name)).find(Boolean)) || "";
const rankOf = (heading) =>
  ariaNumber(heading, "aria-level") || Number(heading.localName.match(/^h(\d)$/)?.[1]) || LOWEST_RANK;
const columnNames = (content) => (tablesOf(content).length ? headersOf(tablesOf(content)[0]).filter(Boolean) : []);
const haveSameColumns = (one, other) => `${headersOf(one)}` === `${headersOf(other)}`;

// A selector may pick a box in which each record has a table of its own.
const tablesOf = remembered((content) =>
  content.matches(TABLES) ? [content] : headingsAndContents([content], "table").filter((part) => part.matches(TABLES)),
);

// The headings and the outermost collections in these boxes, in order.
function headingsAndContents(boxes, kind) {
  const found = new Set();
  const visit = (element) => {
    if (element.nodeType !== Node.ELEMENT_NODE || element.matches(MENUS) || !isRendered(element)) return;
    if (element.matches(HEADINGS)) found.add(element);
    else if (kind === "table" && element.matches(TABLES)) found.add(withRows(tableOf(element)));
    else if (kind === "list" && (element.matches(LISTS) || holdsCards(element))) found.add(element);
    else if (!element.matches(GRIDS)) childrenOf(element).forEach(visit);
  };
  boxes.forEach(visit);
  return [...found];
}

// Panels, each with a heading and a list, are alike too. Unless they are what was named, they are not cards.
const holdsCards = (box) =>
  !box.matches(`${TABLES},tbody,tr,select`) && hasSeveralChildren(box) && cardsOf(box).length > 1;

// What follows a box, as far as a heading of this rank or a higher one.
function following(box, rank) {
  const run = [];
  for (let next = box.nextElementSibling; next; next = next.nextElementSibling) {
    if (next.matches(HEADINGS) && rankOf(next) <= rank) break;
    run.push(next);
  }
  return run;
}

// The collections in a run of boxes, each with the other heading that stands over it, if any.
function withOwners(run, kind) {
  const outline = headingsAndContents(run, kind);
  const contents = outline.filter((part) => !part.matches(HEADINGS));
  const holders = new Set();
  for (const content of contents) ancestor(content, (box) => holders.has(box) || !holders.add(box));
  const over = [];
  return outline.flatMap((part) => {
    if (part.matches(HEADINGS)) {
      over.push({ part, box: ancestor(part, (box) => holders.has(box) || box.matches(`${SIDE_PANELS},section,form`)) });
      return [];
    }
    while (over.length && !(over.at(-1).box && holds(over.at(-1).box, part))) over.pop();
    return [{ content: part, owner: over.at(-1)?.part }];
  });
}

// A sentence may stand in for the table, so the next one is another's. Under the page's own heading, most sentences
// are introductions, and only one like "No orders yet" counts.
function saysEmpty(run, next, rank) {
  const before = run.slice(
    0,
    Math.max(
      run.findIndex((box) => holds(box, next)),
      0,
    ),
  );
  return before.some((box) => isShown(box) && (DENIAL.test(shownText(box)) || (rank > 1 && isProse(box))));
}

// For a heading, the collections that stand under a subheading of it, and what that says.
const subheadings = remembered(() => new Map());

// What a heading may name. More than one means that it does not say which.
function contentsUnder(heading, kind) {
  if (heading.matches("caption")) return kind === "table" ? [withRows(heading.parentElement)] : [];
  const rank = rankOf(heading);
  const passed = [];
  // The heading may share a bar with some buttons, above the content. A panel's heading keeps to its panel.
  for (let box = heading, depth = 0; depth < 4 && box && box !== document.body; depth++, box = parentOf(box)) {
    const isPanel = box.matches(`${SIDE_PANELS},article,li`) || (box.matches("section") && passed.length && rank > 1);
    const next = box.nextElementSibling;
    const isOneOfSeveral = next && box.className && box.className === next.className && next.querySelector(HEADINGS);
    if (depth && (isPanel || isOneOfSeveral || isCard(box))) break;
    const run = following(box, rank);
    const cards = kind === "list" && !depth ? run.filter(isCard) : [];
    if (cards.length > 1 && isOnlyRun(box, cards)) return [parentOf(box)];
    const all = withOwners(run, kind);
    const isAside = ({ content }) => ancestor(content, SIDE_PANELS) !== ancestor(heading, SIDE_PANELS);
    const main = all.filter((each) => !isAside(each));
    const own = main.filter(({ owner }) => !owner).map(({ content }) => content);
    const before = [...passed, ...run];
    if (own.length && depth && saysEmpty(before, own[0], 1)) return [];
    if (own.length) return own.filter((content, at) => !at || continues(own[0], content, kind));
    const below = main.filter(({ owner }) => rankOf(owner) > rank && !saysEmpty(before, owner, rank));
    for (const { content, owner } of below) subheadings(heading).set(content, textOf(owner));
    if (all.length) return below.map(({ content }) => content);
    if (run.at(-1)?.nextElementSibling || (!run.length && next)) break;
    passed.push(...run);
  }
  return [];
}

const isProse = (box) =>
  isShown(box) && !box.matches(CONTROLS) && !box.querySelector(CONTROLS) && /[.!]$/.test(shownText(box));

// The heading's parent stands for its cards only if it has no others.
const isOnlyRun = (heading, cards) => elementsIn(parentOf(heading)).filter(isCard).length === cards.length;

// A second table with the same columns, right after the first, may be more of the same.
function continues(first, other, kind) {
  const outermost = (content, rival) => ancestor(content, (box) => holds(parentOf(box), rival));
  const [one, two] = [outermost(first, other), outermost(other, first)];
  const isNext = one.nextElementSibling === two;
  return isNext && (kind === "table" ? haveSameColumns(first, other) : one.className === two.className);
}

// What an element may stand for: itself, what it holds, or what follows it.
function contentsNamedBy(element, kind) {
  if (kind === "table" && tableOf(element)) return [withRows(tableOf(element))];
  if (element.closest(HEADINGS)) return contentsUnder(element.closest(HEADINGS), kind);
  const inside = (box) => (box ? headingsAndContents([box], kind).filter((part) => !part.matches(HEADINGS)) : []);
  const own = inside(element);
  if (!own.length) return inside(element.nextElementSibling).slice(0, 1);
  if (own.length === 1) return own;
  if (kind === "list")
    return ungrouped(elementsIn(unwrapped(element))).every((item) => item.matches(ROWS)) ? [element] : own;
  return own.every((table) => haveSameColumns(own[0], table)) ? [element] : own;
}

const sourceOf = (content, name, kind, more) => ({
  node: idOf(content),
  name,
  id: identifierOf(content),
  columns: kind === "table" ? columnNames(content) : [],
  ...more,
});

// A selector picks the collection, or each of its records.
function pickedSources(selector, kind, within) {
  const matches = [...new Set(boxesFor(within).flatMap((box) => findAll(selector, box)))];
  const picked = matches.filter((element) => isRendered(element) && !isPutAway(element));
  if (!picked.length) return [];
  const tables = kind === "table" ? wholeTables(picked.flatMap((box) => (tableOf(box) ? [box] : tablesOf(box)))) : [];
  if (tables.length === 1) return [sourceOf(tables[0], "", kind)];
  if (picked.length === 1) {
    const holdsItems = kind === "list" && !picked[0].closest(HEADINGS) && picked[0].childElementCount > 0;
    const isRecordOfOne = holdsItems && picked[0].matches(ROWS) && !picked[0].querySelector(ROWS);
    if (isRecordOfOne) return [sourceOf(parentOf(picked[0]), "", kind, { each: selector })];
    const named = contentsNamedBy(picked[0], kind);
    const isOwn = holdsItems && !named.some((content) => holds(picked[0], content));
    return (isOwn ? picked : named).map((content) => sourceOf(content, "", kind));
  }
  const around = ancestor(parentOf(picked[0]), (box) => picked.every((element) => holds(box, element)));
  if (kind === "list") return [sourceOf(around, "", kind, { each: selector })];
  const areAll =
    tables.length === tablesOf(around).length && tables.every((table) => haveSameColumns(tables[0], table));
  return (areAll && tables.length ? [around] : tables).map((content) => sourceOf(content, "", kind));
}

// Everything of one kind that could be extracted, under each name that it has.
function listSources(kind, within) {
  if (kind === "text") return labelledValues(within);
  const boxes = boxesFor(within);
  const named = boxes
    .flatMap((box) => findAll(HEADINGS, box))
    .filter(isShown)
    .reverse()
    .flatMap((heading) =>
      contentsUnder(heading, kind).map((content) => [content, textOf(heading), subheadings(heading).get(content)]),
    );
  const contents =
    kind === "table"
      ? tablesIn(within)
      : boxes
          .flatMap((box) => findAll(LISTS, box))
          .filter((list) => isRendered(list) && !ancestor(list, MENUS) && !list.parentElement?.closest("li"));
  const labelled = contents.map((content) => [
    content,
    attr(content, "aria-label") ||
      referenced(content, "aria-labelledby")
        .map((label) => textOf(label))
        .join(" "),
  ]);
  const underHeadings = new Set(named.map(([content]) => content));
  const unnamed = labelled.filter(([content, name]) => !name && !underHeadings.has(content));
  return [...labelled.filter(([, name]) => name), ...named, ...unnamed]
    .filter(([content]) => !isPutAway(content))
    .map(([content, name, under]) => sourceOf(content, name, kind, { under }));
}
