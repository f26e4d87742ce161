// Grids that draw only the rows and columns in view: telling them, and knowing a row whose name has scrolled away.

// An empty cell wider than this stands in for columns that are not drawn.
const WIDEST_EMPTY_CELL = 300;
const NARROWEST_COLUMN = 30;

const overflowsAcross = (box, how) => box.scrollWidth > box.clientWidth + 20 && how.test(styleOf(box).overflowX);

// Some rows keep the cells that they once drew, so one look may not show that a grid leaves columns out.
const columnScrollers = new WeakMap();

// What to scroll for the table's other columns. Null if they are all drawn.
const sidewaysScrollerOf = remembered((table) => {
  const known = columnScrollers.get(table);
  if (known?.isConnected && overflowsAcross(known, /auto|scroll|hidden/)) return known;
  const first = possibleRowsOf(table).find((row) => isDataRow(row, table) && isShown(row));
  if (!first) return null;
  const parts = partsOfRow(first);
  const around = (how) =>
    parts.map((part) => ancestor(parentOf(part), (box) => overflowsAcross(box, how))).find(Boolean);
  const scroller = around(/auto|scroll/) || (table.matches(GRIDS) && around(/hidden/));
  if (!scroller) return null;
  const isSpacer = (cell) => !cell.firstChild && rectOf(cell).width > WIDEST_EMPTY_CELL;
  const cells = parts.filter((part) => holds(scroller, part)).flatMap(cellsOf);
  const drawn = cells.reduce((sum, cell) => sum + (isSpacer(cell) ? 0 : rectOf(cell).width), 0);
  const isPlain = table.localName === "table" && !cells.some(isSpacer) && !ariaNumber(table, "aria-colcount");
  if (isPlain || drawn >= scroller.scrollWidth - NARROWEST_COLUMN) return null;
  columnScrollers.set(table, scroller);
  return scroller;
});

// For each text, the rows that it named when it was last drawn.
const namedRows = new Map();

const keysOf = remembered((table) => {
  const seen = new Map();
  return columnsOf(table).map(({ number, path }) => {
    seen.set(`${path}`, (seen.get(`${path}`) ?? 0) + 1);
    return number ? `${number}` : `${path}#${seen.get(`${path}`)}`;
  });
});

const textsOfRow = remembered((row) => {
  const cells = cellsUnderHeaders(row);
  return new Map(
    keysOf(tableOf(row)).flatMap((key, at) => (cells[at]?.textContent ? [[key, cells[at].textContent]] : [])),
  );
});

const placeOf = (row) => attr(row, "aria-rowindex") || Math.round(topIn(scrollerAround([row]), row));

function noteCells(named, row) {
  const others = rowsOf(tableOf(row)).filter((other) => !partsOfRow(row).includes(other));
  for (const [key, text] of textsOfRow(row))
    named.cells.set(key, { text, isUnique: !others.some((other) => textsOfRow(other).get(key) === text) });
  named.since = since;
}

// Grids reuse row elements, so the cells that were seen must still read the same.
// An action may have changed some, or moved the next record up. After one, a cell that no other row has must be left.
function isSameRecord(named, row) {
  const compared = [...textsOfRow(row)].filter(([key]) => named.cells.has(key));
  const same = compared.filter(([key, text]) => named.cells.get(key).text === text);
  if (named.since === since && same.length && same.length === compared.length) return true;
  return 2 * same.length > compared.length && same.some(([key]) => named.cells.get(key).isUnique);
}

// The scopes of a text that is drawn, and those of rows in which its column has been scrolled out of the page.
function withUndrawn(text, drawn) {
  const kept = [];
  const undrawn = (namedRows.get(text) ?? []).flatMap((named) => {
    const rows = named.table.isConnected ? rowsOf(named.table) : [];
    const row = rows.find((each) => isShown(each) && placeOf(each) === named.place);
    if (!row || textsOfRow(row).has(named.key) || !isSameRecord(named, row)) return [];
    noteCells(named, row);
    kept.push(named);
    return [{ ...named.scope, parts: partsOfRow(row), mark: row, said: row.textContent }];
  });
  for (const scope of drawn) {
    const row = scope.record && scope.mark.closest(TABLE_ROWS);
    const table = row && tableOf(row);
    if (!table || !sidewaysScrollerOf(table) || !isDataRow(row, table)) continue;
    const key = keysOf(table)[cellsUnderHeaders(row).indexOf(scope.mark.closest(CELLS))];
    const named = { scope, table, key, place: placeOf(row), cells: new Map() };
    noteCells(named, row);
    if (key) kept.push(named);
  }
  namedRows.set(text, kept);
  return [...drawn, ...undrawn];
}

const overflowsDown = (box, how) => box.scrollHeight > box.clientHeight + 20 && how.test(styleOf(box).overflowY);
const scrollsDown = (box) => overflowsDown(box, /auto|scroll/);

// A list with a drawn scroll bar hides its overflow, and still follows a script's scrolling.
function scrollerAround(parts) {
  const isPage = (box) =>
    box === document.documentElement ||
    (box === document.body && !box.scrollTop && styleOf(document.documentElement).overflowY === "visible");
  const around = (how) =>
    parts.map((part) => ancestor(parentOf(part), (box) => !isPage(box) && overflowsDown(box, how))).find(Boolean);
  const [real, hidden] = [around(/auto|scroll/), around(/hidden/)];
  return (
    (hidden && (!real || holds(real, hidden)) && hidden.scrollHeight > 2 * hidden.clientHeight ? hidden : real) ||
    document.scrollingElement
  );
}

const topIn = (scroller, element) =>
  rectOf(element).top + scroller.scrollTop - (scroller === document.scrollingElement ? 0 : rectOf(scroller).top);
