// Scrolls grids that draw only the rows and columns in view.

// Where the table's nth screen of columns begins. Null if there is none.
function leftOfScreen(table, screen) {
  const scroller = sidewaysScrollerOf(table);
  if (!scroller) return null;
  const pinned = columnsOf(table).reduce((sum, { cell }) => sum + (isSticky(cell) ? rectOf(cell).width : 0), 0);
  // Screens overlap, so that no column falls between two.
  const stride = 0.85 * Math.max(scroller.clientWidth - pinned, scroller.clientWidth / 4);
  if (screen && (screen - 1) * stride >= scroller.scrollWidth - scroller.clientWidth) return null;
  return screen * stride * (styleOf(scroller).direction === "rtl" ? -1 : 1);
}

function showColumns(table, screen) {
  const left = leftOfScreen(table, screen);
  if (left !== null) sidewaysScrollerOf(table).scrollTo({ left, behavior: "instant" });
  return left !== null;
}

function lacksColumnsInView(table, parts) {
  const box = rectOf(sidewaysScrollerOf(table));
  const cells = parts.flatMap(cellsOf).map(rectOf);
  const [left, right] = [box.left + NARROWEST_COLUMN, box.right - NARROWEST_COLUMN];
  return cells.every((cell) => cell.left > left) || cells.every((cell) => cell.right < right);
}

// A row that is drawn just out of view is dropped when the scrolling ends or turns.
function bringIntoView(row) {
  const scroller = scrollerOf(tableOf(row), { kind: "table" });
  const top = topIn(scroller, boxOfRow(row));
  if (top < scroller.scrollTop || top + rectOf(boxOfRow(row)).height > scroller.scrollTop + scroller.clientHeight)
    scroller.scrollTo({ top: top - scroller.clientHeight / 2, behavior: "instant" });
}

// Scrolls the grids that have a row named by one of `texts`, or with null every grid.
function scrollSideways(screen, texts) {
  const wide = allTables().filter(sidewaysScrollerOf);
  const rows = wide.length && texts ? scopesOf(texts).filter((scope) => scope.record) : [];
  const tables = wide.filter((table) => !texts || rows.some((scope) => holds(table, scope.parts[0])));
  return tables.filter((table) => showColumns(table, screen)).length > 0 && afterDrawing(true);
}

const lastDrawnRow = (table) => inShownOrder(joinPanes(rowsOf(table).filter(hasBox))).at(-1)?.[0];

// What to scroll for the table's other rows. Null if they are all drawn.
function rowScrollerOf(table) {
  const last = lastDrawnRow(table);
  if (!last) return null;
  const scroller = scrollerOf(table, { kind: "table" });
  const tops = rowsOf(table)
    .filter(hasBox)
    .map((row) => topIn(scroller, boxOfRow(row)));
  const roomAbove = Math.min(...tops.slice(0, MOST_MARKS)) - (holds(table, scroller) ? 0 : topIn(scroller, table));
  const isScrolled = scroller.scrollTop > 0 && roomAbove > 5 * rectOf(boxOfRow(last)).height;
  return isScrolled || keepsRoom(table, scroller, boxOfRow(last)) || rowScrollers.has(scroller) ? scroller : null;
}

// Once at its end, a grid no longer shows that it keeps room.
const rowScrollers = new WeakSet();
const allTables = () => wholeTables(findAll(TABLES));
const virtualGrids = () => allTables().filter((table) => sidewaysScrollerOf(table) || rowScrollerOf(table));
const hasVirtualGrids = () => virtualGrids().length > 0;

// It goes back again, or a grid at its end would seem to move on for ever.
async function nudgeGrids() {
  const scrollers = virtualGrids().flatMap((table) => [rowScrollerOf(table), sidewaysScrollerOf(table)]);
  const places = scrollers.filter(Boolean).map((box) => [box, box.scrollTop, box.scrollLeft]);
  await Promise.all(virtualGrids().map((table) => nudgeCollection(table, { kind: "table" })));
  for (const [box, top, left] of places) box.scrollTo({ top, left, behavior: "instant" });
  return afterDrawing(true);
}

// Whether a grid has yet to draw, or to load, what has been scrolled into view.
function hasPendingRows() {
  return virtualGrids().some((table) => {
    const scroller = rowScrollerOf(table);
    const rows = inShownOrder(joinPanes(rowsOf(table).filter(hasBox)));
    const isAbove = (part) =>
      topIn(scroller, boxOfRow(part)) + 3 * rectOf(boxOfRow(part)).height < scroller.scrollTop + scroller.clientHeight;
    const isBelow = (part) => topIn(scroller, boxOfRow(part)) > scroller.scrollTop + scroller.clientHeight / 2;
    const lacksRows = scroller && (isBelow(rows[0][0]) || isAbove(rows.at(-1)[0]));
    const lacksColumns = sidewaysScrollerOf(table) && rows.some((parts) => lacksColumnsInView(table, parts));
    return lacksRows || lacksColumns || rows.some((parts) => parts.every(isStandIn));
  });
}

const isStandIn = (row) => !hasLetters(row.textContent) || LOADING_ROWS.test(tidy(row.textContent));

// Whether the page has drawn what one of the texts names, which is then kept in view.
// In a grid, that is a row with the text as a whole cell, in the column that it was learned in.
function showNamed(texts, column) {
  const counts = (scope) =>
    tableOf(scope.mark)
      ? scope.match < Match.WORDS &&
        (!column || !sidewaysScrollerOf(tableOf(scope.mark)) || plain(scope.column) === plain(column))
      : scope.heading || (scope.match < Match.WORDS && (scope.record || !column));
  const named = scopesOf(texts).find((scope) => !scope.hidden && counts(scope));
  if (named?.parts[0].matches(TABLE_ROWS) && tableOf(named.parts[0])) bringIntoView(named.parts[0]);
  return !!named && afterDrawing(true);
}

// Scrolls each grid that draws only some rows down by a screen, or to its top. Answers whether any moved.
function scrollGrids(toTop) {
  const moved = [...new Set(allTables().map(rowScrollerOf))].filter((scroller) => {
    if (!scroller) return false;
    const before = scroller.scrollTop;
    rowScrollers.add(scroller);
    scroller.scrollTo({ top: toTop ? 0 : before + 0.85 * scroller.clientHeight, behavior: "instant" });
    return scroller.scrollTop !== before;
  });
  return moved.length > 0 && afterDrawing(true);
}
