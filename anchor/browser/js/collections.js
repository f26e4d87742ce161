// Tables, lists and labelled values: which there are, what they are called, and what they show now.

const LISTS = "ul,ol,[role=list]";
const PRESSED = "a,button,summary,[role=button],[role=link]";
const LONGEST_LABEL = 60;
const MOST_LABELS = 2000;

const scrollsDown = (box) => box.scrollHeight > box.clientHeight + 20 && /auto|scroll/.test(styleOf(box).overflowY);
const identifierOf = (node) =>
  (node?.nodeType === Node.ELEMENT_NODE && [...TEST_IDS, "id"].map((name) => attr(node, name)).find(Boolean)) || "";

function cellText(cell) {
  const field = cell.querySelector(
    "select,textarea,input:not([type=hidden],[type=password],[type=checkbox],[type=radio],[type=submit],[type=button])",
  );
  return field && isShown(field)
    ? readValue(field).value
    : shownText(cell) || cell.querySelector("img[alt]")?.alt || "";
}

// A single cell across the whole table is a message, such as "No results", and not a record.
const isMessageRow = (row) => cellsOf(row).length === 1 && cellsOf(row)[0].colSpan > 1;
const rowsOf = (table) =>
  [...table.querySelectorAll("tr,[role=row]")].filter(
    (row) => row.closest(TABLES) === table && !isHeaderRow(row) && !row.closest("tfoot") && !isMessageRow(row),
  );

// A cell that spans rows belongs to each of them.
function cellTexts(rows) {
  const texts = rows.map(() => []);
  rows.forEach((row, index) => {
    let column = 0;
    for (const cell of cellsOf(row).flatMap(spread)) {
      while (column in texts[index]) column++;
      for (const spanned of texts.slice(index, index + (cell.rowSpan || 1))) spanned[column] = cellText(cell);
    }
  });
  return texts.map((row) => Array.from(row, (text) => text ?? ""));
}

const tablesIn = (within) =>
  [
    ...new Set(
      boxesFor(within)
        .flatMap((box) => (box.closest?.(TABLES) ? [box.closest(TABLES)] : findAll(TABLES, box)))
        .map(withRows),
    ),
  ].filter(isShown);
const readTables = (within) =>
  tablesIn(within).map((table) => ({ headers: headersOf(table), rows: cellTexts(rowsOf(table).filter(isShown)) }));

// The items of a list are its repeated children, however deep the wrappers go.
function itemsOf(element) {
  let box = element;
  while (box.childElementCount === 1 && !box.matches(LISTS)) box = box.firstElementChild;
  const children = [...box.children].filter(
    (child) => !child.matches(`${HEADINGS},${UNSPOKEN},${MENUS}`) && !child.matches("button"),
  );
  if (box.matches(LISTS)) return children;
  const records = children.filter(isRecord);
  if (records.length > 1) return records;
  const inner = children.filter((child) => child.childElementCount > 1);
  return inner.length === 1 ? itemsOf(inner[0]) : children;
}

// A heading or a label names what follows it.
function contentNamedBy(element, kind) {
  const wanted = kind === "table" ? TABLES : LISTS;
  const inside = (box) =>
    [box, ...findAll(wanted, box)].find((part) => part.matches(wanted) && !ancestor(part, MENUS) && isRendered(part));
  if (element.closest(wanted) && (kind === "table" || element.matches(wanted))) return element.closest(wanted);
  let heading = element.closest(HEADINGS);
  if (!heading) {
    const cards = kind === "list" && itemsOf(element).length > 1 && itemsOf(element).every(isRecord) && element;
    return cards || inside(element) || (element.nextElementSibling && inside(element.nextElementSibling)) || null;
  }
  // The heading may share a bar with some buttons, above the content.
  for (let depth = 0; depth < 3 && heading !== document.body; depth++, heading = parentOf(heading)) {
    const run = depth
      ? [heading.nextElementSibling].filter((next) => next && !next.querySelector(HEADINGS)?.matches(element.localName))
      : runAfter(heading).slice(1);
    const cards =
      kind === "list" &&
      run.find((part) => part.childElementCount > 1 && [...part.children].filter(isRecord).length > 1);
    const found =
      cards ||
      run.map(inside).find(Boolean) ||
      (kind === "list" && run.filter(isRecord).length > 1 && parentOf(heading));
    if (found) return withRows(found);
  }
  return null;
}

function valueNamedBy(element) {
  if (element.matches(FIELDS) || roleOf(element)) return element;
  const cell = element.closest(CELLS);
  const row = cell?.closest("tr,[role=row]");
  if (row && isHeaderRow(row)) {
    const rows = rowsOf(row.closest(TABLES));
    return rows.length === 1 ? cellsOf(rows[0]).flatMap(spread)[cellsOf(row).flatMap(spread).indexOf(cell)] : null;
  }
  let label = element;
  while (!label.nextElementSibling && label.parentElement?.childElementCount === 1 && !hasOwnText(label.parentElement))
    label = label.parentElement;
  return label.nextSibling?.nodeType === Node.TEXT_NODE && hasLetters(label.nextSibling.data)
    ? label.nextSibling
    : label.nextElementSibling;
}

const valueOf = (part, attribute) =>
  attribute
    ? ([part, ...(part.querySelectorAll?.("*") || [])]
        .find((each) => each.hasAttribute?.(attribute))
        ?.getAttribute(attribute) ?? null)
    : part.matches?.(FIELDS)
      ? part.type === "password"
        ? null
        : readValue(part).value
      : (part.data?.replace(/^\s*:/, "") ?? shownText(part));

function readElement(element, { attribute, is_label }) {
  const holder = is_label ? valueNamedBy(element) : element;
  const value = holder ? valueOf(holder, attribute) : null;
  return { found: value !== null, value: value && tidy(value) };
}

function labelledValues(within) {
  const found = [];
  const add = (label, holder, value, more) => {
    if (value !== null && /\p{L}/u.test(label) && label.length <= LONGEST_LABEL)
      found.push({
        node: idOf(holder.data ? holder.parentElement : holder),
        name: label.replace(/\s*:$/, ""),
        id: identifierOf(holder),
        value: tidy(value),
        ...more,
      });
  };
  for (const box of boxesFor(within)) {
    if (box.matches?.("tr,[role=row]")) for (const cell of cellsOf(box)) add(columnOf(cell), cell, cellText(cell));
    for (const part of shownTexts(box === document ? undefined : box)
      .concat(box === document ? [] : box)
      .slice(0, MOST_LABELS)) {
      if (ancestor(part, `${CONTROLS},${MENUS}`) || part.closest("label")?.control?.matches(FIELDS)) continue;
      const [, label] = ownText(part).match(/^([^:]+):\s+\S/) || [];
      const holder = !label && valueNamedBy(part);
      if (label) add(label, part, shownText(part).slice(shownText(part).indexOf(`${label}:`) + label.length + 1));
      else if (/:$/.test(ownText(part)) && part.firstElementChild)
        add(ownText(part), part.lastElementChild, valueOf(part.lastElementChild));
      else if (holder && isRendered(holder.data ? part : holder))
        add(ownText(part), holder, valueOf(holder), { heading: !!part.closest(HEADINGS) });
    }
  }
  return found;
}

// Everything of one kind that could be extracted, under each name that it has.
function listSources(kind, within) {
  if (kind === "text") return labelledValues(within);
  const boxes = boxesFor(within);
  const headings = boxes
    .flatMap((box) => findAll(HEADINGS, box))
    .filter(isShown)
    .reverse();
  const named = headings
    .map((heading) => [contentNamedBy(heading, kind), textOf(heading)])
    .filter(([content]) => content);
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
  const unnamed = labelled.filter(([content, name]) => !name && !named.some(([other]) => other === content));
  return [...labelled.filter(([, name]) => name), ...named, ...unnamed].map(([content, name]) => ({
    node: idOf(content),
    name,
    id: identifierOf(content),
    columns: kind === "table" ? headersOf(content).filter(Boolean) : [],
  }));
}

// What stands between a collection and the next heading or table, and just above it: its pager and its count.
function marginsOf(content) {
  const margins = [];
  const ends = (part) =>
    [part, ...part.querySelectorAll(`${HEADINGS},${TABLES}`)].some(
      (each) => each.matches(`${HEADINGS},${TABLES},footer,aside`) && !each.matches("summary"),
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

const partsOf = (content, kind) => (kind === "table" ? rowsOf(content) : itemsOf(content));

function scrollerOf(content, kind) {
  const first = partsOf(content, kind).find(isShown);
  return ancestor(first ? parentOf(first) : content, (box) => box !== document.body && scrollsDown(box));
}

function readCollection(content, kind, attribute) {
  const parts = partsOf(content, kind);
  const rows = parts.filter(isShown);
  const margins = marginsOf(content);
  const scroller = scrollerOf(content, kind);
  const origin = (scroller || content).getBoundingClientRect().top - (scroller?.scrollTop || 0);
  const lastButton = rows.at(-1)?.querySelector(PRESSED);
  const inLastRow = lastButton && shownText(lastButton) === shownText(rows.at(-1)) ? [lastButton] : [];
  const outsideRows = (part) => !parts.some((row) => holds(row, part)) && !part.closest("thead,[role=columnheader]");
  const buttons = [content, ...margins]
    .flatMap((box) => [box, ...findAll(`${PRESSED},[aria-current]`, box)])
    .filter(
      (part) =>
        part.matches(`${PRESSED},[aria-current]`) &&
        outsideRows(part) &&
        !ancestor(part, (node) => /(^|[\s_-])disabled(\s|$)/.test(attr(node, "class"))),
    );
  const drawn = rows.length ? rows.at(-1).getBoundingClientRect().bottom - origin : 0;
  const headerRows = kind === "table" ? [...content.querySelectorAll("tr,[role=row]")].length - parts.length : 0;
  return {
    headers: kind === "table" ? headersOf(content) : [],
    rows: kind === "table" ? cellTexts(rows) : rows.map((row) => valueOf(row, attribute)),
    tops: rows.map((row) => row.getBoundingClientRect().top - origin),
    hidden: parts.length - rows.length,
    // A list that keeps room for rows which it has not drawn is virtualised.
    undrawn:
      !!scroller &&
      rows.length > 0 &&
      (holds(content, scroller) || !margins.some((margin) => holds(scroller, margin))) &&
      scroller.scrollHeight - drawn > 3 * rows.at(-1).offsetHeight,
    declared:
      Number(attr(content, "aria-rowcount")) - headerRows > 0
        ? Number(attr(content, "aria-rowcount")) - headerRows
        : Number(parts[0]?.getAttribute("aria-setsize")) || 0,
    margin: [...margins, ...shownTexts(content).filter(outsideRows)]
      .filter(isShown)
      .map(shownText)
      .join(" | ")
      .slice(0, 1000),
    buttons: listed([...inLastRow, ...buttons]),
    last_row_button: idOf(inLastRow[0]),
  };
}

// Puts the last row at the top of the view, which brings the next ones; or goes back to the first.
function scrollCollection(content, kind, toStart) {
  if (toStart) scrollerOf(content, kind)?.scrollTo({ top: 0, behavior: "instant" });
  else partsOf(content, kind).findLast(isShown)?.scrollIntoView({ block: "start", behavior: "instant" });
  return new Promise((resolve) => {
    requestAnimationFrame(() => requestAnimationFrame(() => resolve(true)));
    setTimeout(() => resolve(true), 200);
  });
}
