// Reads values and text back from the page.

const shownText = (element) =>
  tidy(element.shadowRoot || element.innerText === undefined ? textOf(element) : element.innerText);

function readValue(element) {
  const seen = seenAs(element);
  const state = {
    checked: checkedState(element),
    tag: element.localName,
    type: attr(element, "type").toLowerCase(),
    // A number input gives its value with a decimal point in every language.
    language: element.type === "number" ? "en" : languageOf(element),
  };
  const own = widgetOf(element)?.read?.(element);
  if (own) return { ...state, ...own };
  if (element.localName === "select") {
    const chosen = [...element.selectedOptions];
    // A widget that fetches its options may add one with no label, and show the label itself.
    const labels = chosen.map(
      (option) =>
        tidy(option.label) || (option.value && seen !== element ? shownText(seen).replace(/^×|×$/g, "").trim() : ""),
    );
    return { ...state, value: labels.join(", "), labels, sent: chosen.map((option) => option.value) };
  }
  if (element.type === "file") return { ...state, value: [...element.files].map((file) => file.name).join(", ") };
  const several = roleOf(seen) === "combobox" ? entriesOf(element).filter(takesSeveral) : [];
  if (several.length && !seen.matches("input:not([readonly])")) {
    const labels = markedIn(several).map(nameOf);
    return { ...state, value: labels.join(", "), labels };
  }
  if (seen.matches("input,textarea"))
    return { ...state, typed: !!seen.value, value: seen.value, sent: [element.value] };
  if (seen.isContentEditable) return { ...state, value: seen.innerText.replace(/\n$/, "") };
  // The options of a list box may be slotted into it.
  const marked = element.matches("[role=listbox]")
    ? markedIn(findAll(ENTRIES)).filter((each) => holds(element, each))
    : [];
  const ticked = [...new Set([...findAll("input:checked,[aria-checked=true]", element), ...marked])].filter(
    (box) => !isTwin(box),
  );
  if (ticked.length || element.querySelector("[type=radio],[type=checkbox],[role=radio]")) {
    return {
      ...state,
      value: ticked.map(nameOf).join(", "),
      labels: ticked.map(nameOf),
      sent: ticked.map((box) => box.value || ""),
    };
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

const MOST_WORDS_MORE = 2;

// "Ann Lee" is not "Ann Lee-Smith" or "Mary Ann Lee", but it is named by "Ann Lee is a member already".
function isPartOfLongerName(element, wanted) {
  if (matchOf(element, wanted) < Match.WORDS) return false;
  const text = tidy(textOf(element) || element.textContent);
  const at = plain(text).indexOf(wanted);
  const [before, after] = [text.slice(0, at), text.slice(at + wanted.length)];
  const others = `${before} ${after}`.split(" ").filter(hasLetters);
  const isGlued = /[\p{L}\p{N}][-_.'’/]$/u.test(before) || /^[-_.'’/@][\p{L}\p{N}]/u.test(after);
  const isAName = element.closest(`${CELLS},a,option`) || others.every((word) => /^[\p{Lu}\p{N}]/u.test(word));
  return at >= 0 && (isGlued || (!!isAName && others.length <= MOST_WORDS_MORE && !/[:#]\s*$/.test(before)));
}

// `isName` says that the text is a record's name.
function showsText(text, within, isName) {
  const wanted = plain(text);
  const block = (element) => ancestor(element, (node) => !/^(inline|contents)$/.test(styleOf(node).display)) || element;
  const reads = (element) =>
    (hasWords(plain(shownText(block(element))), wanted) || matchOf(wholeOf(element), wanted) === Match.WHOLE) &&
    !(isName && isPartOfLongerName(wholeOf(element), wanted));
  if (!within && isInNewEditor(text)) return true;
  return boxesFor(within).some(
    (box) =>
      holdersOf(text, box).some((element) => isReadable(element) && !element.isContentEditable && reads(element)) ||
      findAll("input[type=submit],input[type=button]", box).some(
        (button) => isShown(button) && hasWords(plain(button.value), wanted),
      ),
  );
}

const ROLE_SELECTORS = {
  row: "tr,[role=row]",
  listitem: "li,[role=listitem]",
  heading: "h1,h2,h3,h4,h5,h6,[role=heading]",
  dialog: DIALOGS,
  table: TABLES,
  list: "ul,ol,[role=list]",
  article: "article,[role=article]",
  cell: "td,[role=cell],[role=gridcell]",
  img: "img,[role=img]",
  status: "output,[role=status]",
  form: "form,[role=form]",
  option: "[role=option]",
};

function countShown({ selector, role, text, within, whole }) {
  const wanted = plain(text || "");
  const fits = (element) =>
    whole
      ? plain(nameOf(element)) === wanted
      : !wanted || hasWords(plain(`${nameOf(element)} | ${shownText(element)}`), wanted);
  const query = selector || ROLE_SELECTORS[role] || (ARIA_ROLES[role] ? CONTROLS : `[role="${CSS.escape(role)}"]`);
  const ofRole = (element) =>
    selector ||
    (ROLE_SELECTORS[role] ? !isHeaderRow(element) : !ARIA_ROLES[role] || roleOf(element) === ARIA_ROLES[role]);
  return new Set(
    boxesFor(within)
      .flatMap((box) => findAll(query, box))
      .filter((element) => ofRole(element) && isShown(seenAs(element)) && fits(element)),
  ).size;
}

// A header that sorts its column is a control, and still only names a value.
function headerCellOf(control) {
  const row = !control.matches(FIELDS) && control.closest(TABLE_ROWS);
  return row && tableOf(row) && isHeaderRow(row) ? control.closest(CELLS) : null;
}

function valueNamedBy(element) {
  if (element.matches(FIELDS) || (roleOf(element) && !headerCellOf(element))) return element;
  const cell = element.closest(CELLS);
  const row = cell?.closest("tr,[role=row]");
  if (row && tableOf(row) && isHeaderRow(row)) {
    const [table, rows] = [tableOf(row), joinPanes(rowsOf(tableOf(row)))];
    const at = columnsOf(table).findIndex((column) => column.cell === cell);
    return rows.length === 1 ? cellsByColumn(table, rows)[0][at] : null;
  }
  let label = element;
  while (!label.nextElementSibling && label.parentElement?.childElementCount === 1 && !hasOwnText(label.parentElement))
    label = label.parentElement;
  if (label.nextSibling?.nodeType === Node.TEXT_NODE && hasLetters(label.nextSibling.data)) return label.nextSibling;
  // A value that can be edited in place has a hidden field beside it.
  const isHiddenField = (part) =>
    !isRendered(part) && (part.matches("input,select,textarea") || !!part.querySelector(FIELDS));
  const next = label.nextElementSibling;
  return next && isHiddenField(next) && isRendered(label) ? next.nextElementSibling : next;
}
