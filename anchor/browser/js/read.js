// Reads values, text, tables and lists back from the page.

const shownText = (element) => tidy(element.shadowRoot || element.innerText === undefined ? textOf(element) : element.innerText);

function readValue(element) {
  const seen = seenAs(element);
  const state = { checked: checkedState(element), tag: element.localName, type: attr(element, "type").toLowerCase() };
  if (element.localName === "select") {
    const chosen = [...element.selectedOptions];
    return { ...state, value: chosen.map((option) => tidy(option.label)).join(", "), labels: chosen.map((option) => tidy(option.label)), sent: chosen.map((option) => option.value) };
  }
  if (element.type === "file") return { ...state, value: [...element.files].map((file) => file.name).join(", ") };
  if (seen.matches("input,textarea")) return { ...state, value: seen.value, sent: [element.value] };
  if (seen.isContentEditable) return { ...state, value: seen.innerText.replace(/\n$/, "") };
  const ticked = findAll("input:checked,[aria-checked=true],[role=listbox] > [aria-selected=true]", element);
  if (ticked.length || element.querySelector("[type=radio],[type=checkbox],[role=radio]")) {
    return { ...state, value: ticked.map(nameOf).join(", "), labels: ticked.map(nameOf), sent: ticked.map((box) => box.value || "") };
  }
  const inner = seen.querySelector("input:not([type=hidden])");
  return { ...state, value: inner?.value || shownText(seen) };
}

function boxesFor(within) {
  if (!within) return [document];
  const scopes = scopesOf([within]).filter((scope) => !scope.hidden && !scope.reach);
  const best = Math.min(...scopes.map((scope) => scope.match));
  const fitting = scopes.filter((scope) => scope.match === best && (best < Match.WORDS || !scope.record));
  const records = fitting.filter((scope) => scope.record);
  return (records.length ? records : fitting).flatMap((scope) => scope.parts);
}

function showsText(text, within) {
  const wanted = plain(text);
  const block = (element) => ancestor(element, (node) => !/^(inline|contents)$/.test(styleOf(node).display)) || element;
  const reads = (element) => hasWords(plain(shownText(block(element))), wanted) || matchOf(wholeOf(element), wanted) === Match.WHOLE;
  return boxesFor(within).some((box) =>
    holdersOf(text, box).some((element) => isReadable(element) && !element.isContentEditable && reads(element)) ||
    findAll("input[type=submit],input[type=button]", box).some((button) => isShown(button) && hasWords(plain(button.value), wanted)));
}

const ROLE_SELECTORS = {
  row: "tr,[role=row]", listitem: "li,[role=listitem]", heading: "h1,h2,h3,h4,h5,h6,[role=heading]", dialog: DIALOGS,
  table: TABLES, list: "ul,ol,[role=list]", article: "article,[role=article]", cell: "td,[role=cell],[role=gridcell]",
  img: "img,[role=img]", status: "output,[role=status]", form: "form,[role=form]", option: "[role=option]",
};
const isHeaderRow = (row) => !!row.closest("thead") || (row.matches("tr,[role=row]") && cellsOf(row).every((cell) => cell.matches("th,[role=columnheader]")));

function countShown({ selector, role, text, within, whole }) {
  const wanted = plain(text || "");
  const fits = (element) => whole ? plain(nameOf(element)) === wanted : !wanted || hasWords(plain(`${nameOf(element)} | ${shownText(element)}`), wanted);
  const query = selector || ROLE_SELECTORS[role] || (ARIA_ROLES[role] ? CONTROLS : `[role="${CSS.escape(role)}"]`);
  const ofRole = (element) => selector || (ROLE_SELECTORS[role] ? !isHeaderRow(element) : !ARIA_ROLES[role] || roleOf(element) === ARIA_ROLES[role]);
  return new Set(boxesFor(within).flatMap((box) => findAll(query, box)).filter((element) => ofRole(element) && isShown(seenAs(element)) && fits(element))).size;
}

function cellText(cell) {
  const field = cell.querySelector("select,textarea,input:not([type=hidden],[type=checkbox],[type=radio],[type=submit],[type=button])");
  return field && isShown(field) ? readValue(field).value : shownText(cell) || cell.querySelector("img[alt]")?.alt || "";
}

function readTable(table) {
  const rows = [...table.querySelectorAll("tr,[role=row]")].filter((row) => row.closest(TABLES) === table && !isHeaderRow(row) && !row.closest("tfoot"));
  return {
    node: idOf(table),
    name: attr(table, "aria-label") || sectionOf(table),
    headers: headersOf(table),
    rows: rows.filter(isShown).map((row) => cellsOf(row).flatMap(spread).map(cellText)),
    hidden_rows: rows.filter((row) => !isShown(row)).length,
    declared_rows: Number(attr(table, "aria-rowcount")) || 0,
  };
}

const readTables = (within) =>
  [...new Set(boxesFor(within).flatMap((box) => (box.closest?.(TABLES) ? [box.closest(TABLES)] : findAll(TABLES, box))))].filter(isShown).map(readTable);

// The items of a list are its repeated children, however deep the wrappers go.
function itemsOf(element) {
  const list = element.querySelector("li,[role=listitem]")?.parentElement;
  const outer = element.querySelectorAll("li,[role=listitem]");
  if (list) return [...outer].filter((item) => !element.contains(item.parentElement.closest("li,[role=listitem]")));
  let box = element;
  while (box.childElementCount === 1) box = box.firstElementChild;
  const children = [...box.children].filter((child) => !child.matches(HEADINGS));
  return children.length === 1 && children[0].childElementCount > 1 ? itemsOf(children[0]) : children;
}

// A heading or a label names what follows it.
function contentNamedBy(element, kind) {
  const wanted = kind === "table" ? TABLES : "ul,ol,[role=list]";
  if (element.closest(wanted) && (kind === "table" || element.matches(wanted))) return element.closest(wanted);
  const heading = element.closest(HEADINGS);
  if (!heading) return element.querySelector(wanted) || (kind === "list" ? element : null);
  const run = runAfter(heading).slice(1);
  const inRun = run.map((part) => (part.matches(wanted) ? part : part.querySelector(wanted))).find(Boolean);
  return inRun || heading.closest(REGIONS)?.querySelector(wanted) || (kind === "list" ? heading.parentElement : null);
}

function valueNamedBy(element) {
  if (element.matches(FIELDS) || roleOf(element)) return element;
  const header = element.closest("th");
  if (header?.nextElementSibling?.localName === "td") return header.nextElementSibling;
  let label = element;
  while (!label.nextElementSibling && label.parentElement?.childElementCount === 1 && !hasOwnText(label.parentElement)) label = label.parentElement;
  return label.nextSibling?.nodeType === Node.TEXT_NODE && hasLetters(label.nextSibling.data) ? label.nextSibling : label.nextElementSibling;
}

function readElement(element, { kind, attribute, is_label }) {
  const read = (part) => (attribute ? part.getAttribute?.(attribute) : part.matches?.(FIELDS) ? readValue(part).value : part.data ?? shownText(part));
  if (kind === "text") {
    const holder = is_label ? valueNamedBy(element) : element;
    return { found: !!holder && read(holder) !== null, value: holder && tidy(read(holder)) };
  }
  const content = contentNamedBy(element, kind);
  if (!content) return { found: false };
  const around = content.parentElement.closest(REGIONS) || content.parentElement.parentElement || content;
  const nearby = findAll("a,button", around).filter((other) => !content.contains(other) || other.closest("tfoot")).map((other) => describe(other, roleOf(other), () => true));
  const scrolls = ancestor(content, (box) => box.scrollHeight > box.clientHeight + 20 && /auto|scroll/.test(styleOf(box).overflowY));
  const rows = kind === "table" ? [...content.querySelectorAll("tr,[role=row]")] : itemsOf(content);
  const drawn = rows.reduce((height, row) => height + row.getBoundingClientRect().height, 0);
  const facts = { found: true, nearby, virtual: !!scrolls && holds(around, scrolls) && drawn < scrolls.scrollHeight * 0.6 };
  if (kind === "table") return { ...facts, ...readTable(content) };
  const declared = Number(rows[0]?.getAttribute("aria-setsize")) || 0;
  return { ...facts, items: rows.filter(isShown).map(read), hidden_rows: rows.filter((row) => !isShown(row)).length, declared_rows: declared };
}
