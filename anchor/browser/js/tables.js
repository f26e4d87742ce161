// The rows, columns and cells of a table or grid, however it is drawn.

const GRIDS = "[role=table],[role=grid],[role=treegrid]";
const TABLES = `table,${GRIDS}`;
const TABLE_ROWS = "tr,[role=row]";
const CELLS = "td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]";
// Borders shift a cell against its header by a few pixels.
const ALIGNED_WITHIN = 6;

const rectOf = remembered((element) => element.getBoundingClientRect());
const ariaNumber = (element, name) => Math.max(Number(attr(element, name)) || 0, 0);
const spanOf = (cell) => ariaNumber(cell, "aria-colspan") || cell.colSpan || 1;
const isSticky = (element) => styleOf(element).position === "sticky";
const areAligned = (one, other) =>
  ["left", "right"].every((side) => Math.abs(rectOf(one)[side] - rectOf(other)[side]) <= ALIGNED_WITHIN);

// A grid may lay out its panes with tables.
const tableOf = remembered((element) => {
  const table = element?.closest(TABLES);
  const outer = table?.localName === "table" && table.parentElement?.closest(`${GRIDS},${CELLS}`);
  return outer && outer.matches(GRIDS) ? outer : table;
});

const cellsOf = remembered((row) =>
  row.cells || !row.matches(TABLE_ROWS)
    ? [...(row.cells || row.children)]
    : [...row.querySelectorAll(CELLS)].filter((cell) => cell.closest(TABLE_ROWS) === row),
);

// Beside its headers, such a group may hold a row of filters.
const isHeaderGroup = remembered((group) => {
  const hasHeaders = (other) => !!other.querySelector("[role=columnheader]");
  if (!group?.matches("[role=rowgroup]") || !hasHeaders(group)) return false;
  const others = [...(tableOf(group)?.querySelectorAll(TABLE_ROWS) ?? [])].filter((row) => !group.contains(row));
  return others.some((row) => !hasHeaders(row.parentElement));
});

const isHeaderRow = (row) =>
  !!row.closest("thead") ||
  (row.matches(TABLE_ROWS) &&
    (isHeaderGroup(row.parentElement) ||
      cellsOf(row).every((cell) => cell.matches("th:not([role=rowheader]),[role=columnheader]"))));

// A single cell across the whole table is a message, such as "No results", and not a record.
const isMessageRow = (row) => cellsOf(row).length === 1 && cellsOf(row)[0].colSpan > 1;
const isDataRow = (row, table) =>
  !row.matches(TABLE_ROWS) ||
  (tableOf(row.parentElement) === table && !isHeaderRow(row) && !row.closest("tfoot") && !isMessageRow(row));

const tablesByRoot = remembered((root) => {
  const tables = [...root.querySelectorAll("table")];
  return new Map(tables.map((table, at) => [table, { before: tables[at - 1], after: tables[at + 1] }]));
});

// A grid with a fixed header is often two tables: one of headers alone, and after it one of rows alone.
function areHalves(head, body) {
  if (!head?.tHead || !body?.rows?.length || head.rows.length !== head.tHead.rows.length) return false;
  if (body.tHead && rectOf(body.tHead).height > 2) return false;
  const width = (table) => cellsOf(table.rows[0]).reduce((sum, cell) => sum + cell.colSpan, 0);
  return Math.abs(rectOf(body).left - rectOf(head).left) < 20 && !!head.rows.length && width(body) === width(head);
}

function withRows(table) {
  const body = table && tablesByRoot(table.getRootNode()).get(table)?.after;
  return areHalves(table, body) ? body : table;
}

function withHeaders(table) {
  const head = tablesByRoot(table.getRootNode()).get(table)?.before;
  return areHalves(head, table) ? head : table;
}

// Under a table of headers alone, the rows may be plain boxes. Their parts line up with the headers.
function boxesUnder(table) {
  const heads = columnsOf(table).map((column) => column.cell);
  const linesUp = (box) =>
    box.childElementCount === heads.length &&
    heads.every((head, at) => Math.abs(rectOf(head).width - rectOf(box.children[at]).width) <= 3 * ALIGNED_WITHIN);
  const body = ancestor(table, (node) => node.nextElementSibling)?.nextElementSibling;
  return heads.length > 1 && body && !body.querySelector(TABLES)
    ? [...body.querySelectorAll("div")].filter(linesUp)
    : [];
}

// Whatever may be a row. Looking closer costs more, so a reader does that only for rows that it has not seen.
const possibleRowsOf = remembered((table) => {
  const rows = [...table.querySelectorAll(TABLE_ROWS)];
  return rows.length && rows.every(isHeaderRow) ? boxesUnder(table) : rows;
});
const rowsOf = remembered((table) => possibleRowsOf(table).filter((row) => isDataRow(row, table)));

// For each row, the cell that fills each column. A cell that spans rows or columns fills them all.
function slotsOf(rows, isNumbered) {
  const slots = rows.map(() => []);
  rows.forEach((cells, index) => {
    let column = 0;
    for (const cell of cells) {
      while (column in slots[index]) column++;
      if (isNumbered && ariaNumber(cell, "aria-colindex")) column = ariaNumber(cell, "aria-colindex") - 1;
      for (const end = column + spanOf(cell); column < end; column++)
        for (const spanned of slots.slice(index, index + (cell.rowSpan || 1)))
          // A pinned column may be drawn twice, once empty.
          if (!spanned[column]?.textContent) spanned[column] = cell;
    }
  });
  return slots;
}

function headerRowsOf(table) {
  const marked = [...table.querySelectorAll("thead tr,[role=columnheader]")].map((part) => part.closest(TABLE_ROWS));
  const rows = new Set(marked.filter((row) => row && tableOf(row) === table));
  if (!rows.size)
    for (let row = table.querySelector("tr"); row?.cells?.length && isHeaderRow(row); row = row.nextElementSibling)
      rows.add(row);
  return [...rows].map(cellsOf);
}

// A group may be a plain box that holds its title, and beside that one box of headers.
function boxesOver(cell) {
  const box = cell.parentElement;
  if (!box || box.matches(`${TABLE_ROWS},${CELLS}`)) return [];
  const holders = elementsIn(box).filter((child) => child.matches(CELLS) || child.querySelector(CELLS));
  return [...boxesOver(box), ...(holders.length === 1 && headerText(box) ? [box] : [])];
}

// For each column, its headers from the top down, where only their places say which is over which.
function stacksByPlace(cells) {
  const isOver = (upper, lower) => {
    const [above, below] = [rectOf(upper), rectOf(lower)];
    const middle = (below.left + below.right) / 2;
    const isHigher = above.bottom <= below.top + 2 && above.left < middle && middle < above.right;
    const isNested = (cell) => !!cell.parentElement.closest("[role=columnheader]");
    return upper !== lower && (isNested(lower) ? upper.contains(lower) : isHigher);
  };
  const lowest = cells.filter((cell) => !cells.some((other) => isOver(cell, other)));
  if (new Set(lowest.map((cell) => cell.closest(TABLE_ROWS))).size > 1)
    lowest.sort((one, other) => rectOf(one).left - rectOf(other).left);
  return lowest.map((cell) => [...cells.filter((other) => isOver(other, cell)), ...boxesOver(cell), cell]);
}

// Once a grid is scrolled, its groups may be numbered from the first drawn column. Their places are still right.
function groupOver(cell, numbered, others) {
  if (numbered === cell || numbered.colSpan) return numbered;
  const middle = (rectOf(cell).left + rectOf(cell).right) / 2;
  const covers = (group) => rectOf(group).left < middle && middle < rectOf(group).right;
  return !rectOf(numbered).width || covers(numbered) ? numbered : (others.find(covers) ?? numbered);
}

function withoutLast(text, part) {
  const at = ` ${text} `.lastIndexOf(` ${part} `);
  return at < 0 ? text : text.slice(0, at) + text.slice(at + part.length);
}

// A group's header may hold those of its columns.
function headerText(cell) {
  const inner = cell.querySelector("[role=columnheader]");
  const text = textOf(cell, inner && ancestor(inner, (node) => node.parentElement === cell));
  // An icon for sorting or filtering has a label, which is no part of the column's name.
  const icons = [...cell.querySelectorAll("[aria-label]")].filter((part) => !tidy(part.textContent));
  return icons.reduce((rest, icon) => tidy(withoutLast(rest, tidy(attr(icon, "aria-label")))) || rest, text);
}

// The columns that are drawn. `path` is a column's headers from its widest group down; `number` its aria-colindex.
const columnsOf = remembered((table) => {
  const rows = headerRowsOf(withHeaders(table));
  const cells = rows.flat();
  const isNumbered = cells.some((cell) => ariaNumber(cell, "aria-colindex"));
  const slots = isNumbered || cells.every((cell) => cell.colSpan) ? slotsOf(rows, isNumbered) : null;
  const width = Math.max(0, ...(slots ?? []).map((row) => row.length));
  const stackAt = (at) => {
    const lowest = slots.findLast((row) => row[at])?.[at];
    return [...new Set(slots.flatMap((row, level) => (row[at] ? groupOver(lowest, row[at], rows[level]) : [])))];
  };
  const stacks = slots ? Array.from({ length: width }, (_, at) => stackAt(at)) : stacksByPlace(cells);
  return stacks.flatMap((stack, at) => {
    // A filter under a header does not name the column.
    const isFilter = (cell, above) =>
      above && spanOf(above) === 1 && !!headerText(above) && [...cell.querySelectorAll(FIELDS)].some(isShown);
    const named = stack.filter((cell, level) => !isFilter(cell, stack[level - 1]));
    const path = [...new Set(named.map(headerText).filter(Boolean))];
    const isDrawn = stack.length && !(isNumbered && spanOf(stack.at(-1)) > 1 && !stack.at(-1).colSpan);
    return isDrawn ? [{ cell: stack.at(-1), path, number: isNumbered ? at + 1 : 0 }] : [];
  });
});

// Columns of one name are told apart by their groups: "2024 Sales" and "2025 Sales".
const headersOf = remembered((table) => {
  const paths = columnsOf(table).map((column) => column.path);
  const isShared = (path) => paths.some((other) => other.at(-1) === path.at(-1) && `${other}` !== `${path}`);
  return paths.map((path) => (isShared(path) ? path.join(" ") : (path.at(-1) ?? "")));
});

// Groups row elements into rows: a pinned column's cells may be in a row element of their own, in another pane.
function joinPanes(elements) {
  const panes = new Set(elements.map((element) => element.parentElement));
  const isNumbered = elements.every((element) => ariaNumber(element, "aria-rowindex"));
  const rows = new Map();
  for (const element of elements) {
    const place = isNumbered ? ariaNumber(element, "aria-rowindex") : panes.size > 1 && Math.round(rectOf(element).top);
    const others = place === false ? null : rows.get(place);
    if (others?.every((other) => other.parentElement !== element.parentElement)) others.push(element);
    else rows.set(others || place === false ? element : place, [element]);
  }
  return [...rows.values()];
}

const panesOf = remembered((table) => {
  const rows = table.matches(GRIDS) ? joinPanes(rowsOf(table).filter(isShown)) : [];
  return new Map(rows.flatMap((parts) => parts.map((part) => [part, parts])));
});
const partsOfRow = (row) => (row.matches(TABLE_ROWS) && tableOf(row) && panesOf(tableOf(row)).get(row)) || [row];

// For each row, given as its elements, the cell under each of `columnsOf`, and then the cells that have no header.
function cellsByColumn(table, rows) {
  const columns = columnsOf(table);
  const cells = rows.map((parts) => parts.flatMap(cellsOf));
  if (columns[0]?.number && cells.some((row) => row.some((cell) => ariaNumber(cell, "aria-colindex"))))
    return slotsOf(cells, true).map((row) => columns.map((column) => row[column.number - 1]));
  if (!columns.length || rows.every((parts) => parts.length === 1 && parts[0].cells)) return slotsOf(cells, false);
  return cells.map((row) => {
    const isFull = row.length === columns.length;
    if (isFull && !sidewaysScrollerOf(table)) return row;
    // Other columns pass under a pinned one.
    const under = ({ cell: head }) => {
      const aligned = row.filter((cell) => areAligned(cell, head));
      return aligned.find((cell) => isSticky(cell) === isSticky(head)) ?? (isFull ? aligned[0] : undefined);
    };
    const placed = columns.map(under);
    const isPlaced = new Set(placed.filter(Boolean)).size === row.length;
    return isPlaced || (!isFull && sidewaysScrollerOf(table)) ? placed : slotsOf([row], false)[0];
  });
}

const cellsUnderHeaders = remembered((row) => cellsByColumn(tableOf(row), [partsOfRow(row)])[0]);

function columnOf(element) {
  const cell = element.closest(CELLS);
  const row = cell?.closest(TABLE_ROWS);
  return row && tableOf(row) ? headersOf(tableOf(row))[cellsUnderHeaders(row).indexOf(cell)] || "" : "";
}

function cellText(cell) {
  const field = cell.querySelector(
    "select,textarea,input:not([type=hidden],[type=password],[type=checkbox],[type=radio],[type=submit],[type=button])",
  );
  if (field && isShown(field)) return readValue(field).value;
  return shownText(cell) || (cell.querySelector("slot") ? textOf(cell) : cell.querySelector("img[alt]")?.alt) || "";
}

const wholeTables = (tables) => [...new Set(tables.map((table) => withRows(tableOf(table))))].filter(isShown);
const tablesIn = (within) =>
  wholeTables(boxesFor(within).flatMap((box) => (box.closest?.(TABLES) ? [box] : findAll(TABLES, box))));

const numberOfRow = ([part]) => ariaNumber(part, "aria-rowindex") || ariaNumber(part, "aria-posinset");
const areNumbered = (rows) => rows.every(numberOfRow) && new Set(rows.map(numberOfRow)).size === rows.length;

// A virtualised list reuses its elements, so their order in the page says nothing.
function inShownOrder(rows) {
  if (areNumbered(rows)) return rows.sort((one, other) => numberOfRow(one) - numberOfRow(other));
  if (!rows.every(([part]) => styleOf(part).position === "absolute")) return rows;
  return rows.sort(([one], [other]) => rectOf(one).top - rectOf(other).top || rectOf(one).left - rectOf(other).left);
}

const readTables = (within) =>
  tablesIn(within).map((table) => ({
    headers: headersOf(table),
    rows: cellsByColumn(table, inShownOrder(joinPanes(rowsOf(table).filter(isShown)))).map((cells) =>
      Array.from(cells, (cell) => (cell ? cellText(cell) : "")),
    ),
  }));
