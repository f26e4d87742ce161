// What a table or list shows now, what stands around it, and how to scroll on. `what` is {kind, attribute, each}.

const PRESSED = "a,button,summary,[role=button],[role=link],[aria-current]";
const LOADING_ROWS = new RegExp(`^(?:${WORDS.loading_rows}\\W*|${WORDS.loading}(?!\\p{L}).{0,30}(?:…|\\.{3}))$`, "iu");
// A page that loads more rows may first wait this long, so that it asks once for a whole scroll.
const SLOWEST_LOADER_MS = 5000;
const LONGEST_DRAWING_MS = 200;

// A tab in the background draws no frames.
const afterDrawing = (answer) =>
  new Promise((resolve) => {
    const timer = setTimeout(() => resolve(answer), LONGEST_DRAWING_MS);
    requestAnimationFrame(() => requestAnimationFrame(() => (clearTimeout(timer), resolve(answer))));
  });

function possiblePartsOf(content, { kind, each }) {
  if (kind === "table") return tablesOf(content).flatMap(possibleRowsOf);
  return each ? ungrouped(findAll(each, content)) : itemsOf(content);
}

function isPart(element, content, kind) {
  return kind === "list" || isDataRow(element, content.matches(TABLES) ? content : tableOf(element));
}

const hasBox = (part) => isShown(part) || (styleOf(part).display === "contents" && elementsIn(part).some(isShown));
// A row that is `display: contents` has no box of its own.
const boxOfRow = (part) => (styleOf(part).display === "contents" && part.firstElementChild) || part;

function scrollerOf(content, what) {
  const first = possiblePartsOf(content, what).find((part) => isPart(part, content, what.kind) && hasBox(part));
  if (!first) return scrollerAround([content.firstElementChild ?? content]);
  // The first row may be pinned above those that scroll.
  const rows = what.kind === "table" && content.matches(GRIDS) ? rowsOf(content).slice(0, 200) : [first];
  const scrollers = [...new Set(rows.map((row) => row.parentElement))].map((pane) =>
    scrollerAround([pane.firstElementChild]),
  );
  const inner = scrollers.filter((box) => holds(content, box));
  return inner.find(scrollsDown) || inner[0] || scrollers[0];
}

// What stands between a collection and the next heading or table, and just above it: its pager and its count.
function marginsOf(content) {
  const margins = [];
  // A table with no rows of its own is this one's head or foot.
  const isAnother = (part) =>
    part.matches(TABLES) ? rowsOf(part).length > 0 : part.matches(`${HEADINGS},footer,aside`);
  const ends = (part) =>
    [part, ...part.querySelectorAll(`${HEADINGS},${TABLES}`)].some(
      (each) => isAnother(each) && !each.matches("summary"),
    );
  for (let node = content, depth = 0; depth < 4 && node && node !== document.body; node = parentOf(node)) {
    if (
      depth < 2 &&
      node.previousElementSibling?.matches("nav,div,p") &&
      !ends(node.previousElementSibling) &&
      !node.previousElementSibling.previousElementSibling?.matches(`${TABLES},${LISTS}`)
    )
      margins.push(node.previousElementSibling);
    for (let next = node.nextElementSibling; next; next = next.nextElementSibling) {
      if (ends(next)) return margins;
      margins.push(next);
    }
    // Bare wrappers do not count.
    if (margins.some((margin) => tidy(margin.textContent))) depth++;
    if (parentOf(node)?.matches("section,main,article,dialog,[role=tabpanel],[role=region]")) break;
  }
  return margins;
}

// A list that keeps room for rows which it has not drawn is virtualised.
function keepsRoom(content, scroller, last) {
  const room = 3 * rectOf(last).height;
  const isItsOwn =
    holds(content, scroller) || !marginsOf(content).some((margin) => holds(scroller, margin) && !holds(margin, last));
  if (scroller !== document.scrollingElement && isItsOwn)
    return scroller.scrollHeight - topIn(scroller, last) - rectOf(last).height > room;
  return rectOf(content).bottom - rectOf(last).bottom > Math.max(room, 2 * innerHeight);
}

const lacksFirstRows = (content, scroller, first) =>
  topIn(scroller, boxOfRow(first)) - (holds(content, scroller) ? 0 : topIn(scroller, content)) > scroller.clientHeight;

// An empty box may keep the room of undrawn rows, or tell the page that its end is in view.
const isFiller = (parts) =>
  parts.flatMap(cellsOf).length < 2 &&
  parts.every(
    (part) =>
      !tidy(part.textContent) &&
      !part.querySelector(`img,slot,${FIELDS}`) &&
      !part.matches("img,a") &&
      !part.shadowRoot,
  );

// The rows that are drawn, less the first `skip` elements.
function readCollection(content, what, skip) {
  const { kind, attribute } = what;
  const possible = possiblePartsOf(content, what);
  const position = new Map(possible.slice(skip).map((part, at) => [part, skip + at]));
  const shown = [...position.keys()].filter((part) => isPart(part, content, kind) && hasBox(part));
  const scroller = scrollerOf(content, what);
  const table = kind === "table" && tablesOf(content)[0];
  const topOf = ([part]) => topIn(scroller, boxOfRow(part));
  let rows = inShownOrder(table ? joinPanes(shown) : shown.map((part) => [part]));
  const isNumbered = areNumbered(rows);
  if (!isNumbered) {
    // Unused elements are parked far above the list. Totals may be pinned below it, as a table's foot is.
    const scrolls = (parts) => !holds(content, scroller) || parts.some((part) => holds(scroller, part));
    rows = rows
      .slice(0, rows.findLastIndex(scrolls) + 1)
      .filter((parts) => topOf(parts) > -innerHeight || styleOf(parts[0]).position !== "absolute");
    const mayFill = (at) => at === 0 || at === rows.length - 1;
    if (!attribute) rows = rows.filter((parts, at) => !(mayFill(at) && isFiller(parts)));
  }
  const values = table
    ? cellsByColumn(table, rows).map((cells) => Array.from(cells, (cell) => (cell ? cellText(cell) : null)))
    : rows.map(([part]) => [valueOf(part, attribute)]);
  const last = rows.at(-1)?.[0];
  const button = last?.querySelector(PRESSED);
  const columns = table ? columnsOf(table) : [];
  const isWide = !!table && !!sidewaysScrollerOf(table);
  const isCutOff = columns.length && rectOf(columns.at(-1).cell).right > rectOf(table).right + ALIGNED_WITHIN;
  return {
    columns: columns.map(({ path, number }, at) => ({ key: keysOf(table)[at], path, number })),
    rows: rows.map((parts, at) => ({
      values: values[at],
      number: isNumbered ? numberOfRow(parts) : 0,
      position: position.get(parts[0]),
      top: topOf(parts),
      height: rectOf(boxOfRow(parts[0])).height,
      is_loading: parts[0].matches("[aria-busy=true]") || LOADING_ROWS.test(values[at].filter(Boolean).join(" ")),
    })),
    elements: possible.length,
    is_wide: isWide,
    lacks_columns: !isWide && !!isCutOff && ariaNumber(table, "aria-colcount") > columns.length,
    lags: !!last && (lacksFirstRows(content, scroller, rows[0][0]) || (isWide && lacksColumnsInView(table, rows[0]))),
    keeps_room: !!last && keepsRoom(content, scroller, boxOfRow(last)),
    last_row_button: button && shownText(button) === shownText(last) ? listed([button]) : [],
  };
}

// How many rows the collection says that it has, in its own attributes.
function declaredCount(content, kind, first) {
  if (kind === "list") return first ? ariaNumber(first, "aria-setsize") : 0;
  if (!ariaNumber(content, "aria-rowcount")) return 0;
  const others = [...content.querySelectorAll(TABLE_ROWS)].filter(
    (row) => tableOf(row) === content && !isDataRow(row, content),
  );
  const heads = others.filter((row) => cellsOf(row).length || ariaNumber(row, "aria-rowindex"));
  const count = new Set(heads.map((row) => attr(row, "aria-rowindex") || row)).size;
  return Math.max(ariaNumber(content, "aria-rowcount") - count, 0);
}

// The pager, the count and any sign of loading around the rows.
function readMargins(content, what) {
  // A pager or a count may be drawn as a row, but not in the middle of a long table.
  const isInner = (at, { length }) => at > MOST_MARKS && at < length - MOST_MARKS;
  const parts = possiblePartsOf(content, what).filter(
    (part, at, all) => isInner(at, all) || isPart(part, content, what.kind),
  );
  const rows = new Set(parts);
  const [buttons, texts] = [[], []];
  const visit = (element) => {
    if (element.nodeType !== Node.ELEMENT_NODE || rows.has(element) || element.matches("thead,[role=columnheader]"))
      return;
    if (/(^|[\s_-])disabled(\s|$)/.test(attr(element, "class"))) return;
    if (element.matches(PRESSED)) buttons.push(element);
    if (hasOwnText(element) && isReadable(element)) texts.push(element);
    childrenOf(element).forEach(visit);
  };
  const margins = marginsOf(content);
  [content, ...margins].forEach(visit);
  const beside = margins.filter((margin) => isShown(margin) && !(parts[0] && holds(margin, parts[0])));
  return {
    buttons: listed(buttons),
    text: [...beside, ...texts].map(shownText).join(" | ").slice(0, 2000),
    hides_rows: !parts.slice(-MOST_MARKS).every(hasBox),
    declared: declaredCount(content, what.kind, parts[0]),
    is_loading: texts.some((part) => LOADING_ROWS.test(shownText(part)) && !ancestor(part, PRESSED)),
  };
}

// Shows a screen of columns, and scrolls the row that ends at `bottom` near the top; 0 goes back to the first row.
// Answers whether anything moved. With a `bottom` of null, it answers whether there is such a screen.
function scrollCollection(content, what, bottom, screen) {
  const scroller = scrollerOf(content, what);
  const [before, isPage] = [scroller.scrollTop, scroller === document.scrollingElement];
  const table = what.kind === "table" && tablesOf(content)[0];
  const across = table && sidewaysScrollerOf(table);
  if (bottom === null) return !!across && leftOfScreen(table, screen) !== null;
  const left = across?.scrollLeft;
  if (across) showColumns(table, screen);
  monitor()?.awaitLongTimers(SLOWEST_LOADER_MS);
  // The row stays in view, clear of a sticky header, so that the next rows can be joined to it.
  const start = holds(content, scroller) ? 0 : Math.min(before, Math.max(topIn(scroller, content), 0));
  scroller.scrollTo({
    top: bottom ? Math.max(before, bottom - scroller.clientHeight / 4) : start,
    behavior: "instant",
  });
  const outer = scrollY;
  if (bottom && !isPage && rectOf(scroller).bottom > innerHeight)
    scroller.scrollIntoView({ block: "end", behavior: "instant" });
  const moved = scroller.scrollTop !== before || scrollY !== outer || across?.scrollLeft !== left;
  return moved && afterDrawing(true);
}

const NUDGE = 20;

function nudgeCollection(content, what) {
  const table = what.kind === "table" && tablesOf(content)[0];
  const [down, across] = [scrollerOf(content, what), table && sidewaysScrollerOf(table)];
  down.scrollBy({ top: down.scrollTop ? -NUDGE : NUDGE, behavior: "instant" });
  if (across) across.scrollBy({ left: across.scrollLeft > 0 ? -NUDGE : NUDGE, behavior: "instant" });
  return afterDrawing(true);
}

// Both answer whether any list could move.
const scrollLists = (fromTop) => scrollEach((box) => (fromTop ? 0 : box.scrollTop + box.clientHeight * 0.9));
const scrollToEnds = () => scrollEach((box) => box.scrollHeight);

function scrollEach(topOf) {
  const lists = findAll("body *").filter((box) => scrollsDown(box) && isShown(box));
  let moved = false;
  for (const box of [...lists, document.scrollingElement].filter(Boolean)) {
    const before = box.scrollTop;
    box.scrollTo({ top: topOf(box), behavior: "instant" });
    moved ||= box.scrollTop !== before;
  }
  return afterDrawing(moved);
}
