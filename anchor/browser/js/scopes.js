// Finds text on the page, and the row, card, form or section that it identifies.

const ROWS = "tr,[role=row],li,[role=listitem],article,[role=article]";
const DIALOGS = "dialog,[role=dialog],[role=alertdialog],[aria-modal=true]";
const REGIONS = `form,fieldset,section,details,table,nav,aside,[role=group],[role=region],[role=tabpanel],${DIALOGS}`;
const Match = { WHOLE: 0, DELIMITED: 1, WORDS: 2 };
const MOST_MARKS = 200;
const MOST_CONTROLS_IN_A_CELL = 12;

const shapeOf = remembered((element) => {
  const children = elementsIn(element).slice(0, 8).map((child) => child.localName);
  return { all: children.join(), first: children[0], classes: attr(element, "class").split(/\s+/)[0] };
});

function arePeers(one, other) {
  if (!other || one.localName !== other.localName || other.childElementCount < 1) return false;
  const [a, b] = [shapeOf(one), shapeOf(other)];
  return a.classes === b.classes && (a.all === b.all || (!!a.classes && a.first === b.first));
}

// One of several like items. A row of a form counts too: its label names it as a key names a record.
const isRecord = remembered((element) => {
  if (element.matches(ROWS)) return true;
  if (element.matches(CELLS) || element.matches(CONTROLS) || element.matches("form,fieldset,section,label"))
    return false;
  const parts =
    element.childElementCount + [...element.childNodes].some((node) => node.nodeType === 3 && tidy(node.data));
  if (parts < 2 || !element.childElementCount) return false;
  if (elementsIn(element).every((child) => child.matches("button,a")) && parts === element.childElementCount)
    return false;
  if (arePeers(element, element.previousElementSibling) || arePeers(element, element.nextElementSibling)) return true;
  // Items may take turns with something else, such as their texts or a rule.
  const nextButOne = [element.previousElementSibling?.previousElementSibling, element.nextElementSibling?.nextElementSibling];
  const { classes, all } = shapeOf(element);
  if (classes && nextButOne.some((other) => arePeers(element, other) && shapeOf(other).all === all)) return true;
  // Each item may sit in a wrapper of its own.
  const wrapper = element.parentElement;
  if (!wrapper || hasSeveralChildren(wrapper) || wrapper.matches(CELLS)) return false;
  return [wrapper.previousElementSibling, wrapper.nextElementSibling].some(
    (other) => other?.childElementCount === 1 && arePeers(element, other.firstElementChild),
  );
});

const recordOf = remembered((element) => {
  if (!element || element === document.body || element.matches(DIALOGS)) return null;
  const cell = element.parentElement?.closest(CELLS);
  return isRecord(element) && (!cell || element.matches(ROWS)) ? element : recordOf(parentOf(element));
});

const squeeze = (text) =>
  text
    .normalize("NFC")
    .toLowerCase()
    .replace(/[\s\u200b-\u200d\ufeff\u00ad'‘’"“”]+/g, "");

// In Chinese, Japanese, Thai and the like, no space shows that a word has ended.
const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"];
const LETTER = `(?![${UNSPACED.map((script) => `\\p{scx=${script}}`).join("")}])[\\p{L}\\p{N}]`;
// Compiling LETTER takes milliseconds.
const isLetter = (sign = "") => (sign < "\x80" ? /[a-z\d]/i : new RegExp(LETTER, "u")).test(sign);
const runsOn = (left, right) => isLetter([...left.slice(-2)].at(-1)) && isLetter([...right.slice(0, 2)][0]);

function hasWords(text, wanted) {
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) {
    const [before, after] = [text.slice(Math.max(0, at - 2), at), text.substr(at + wanted.length, 2)];
    const isInANumber = (/^\d/.test(wanted) && /\d[.,]/.test(before)) || (/\d$/.test(wanted) && /[.,]\d/.test(after));
    if (!runsOn(before, wanted) && !runsOn(wanted, after) && !isInANumber) return true;
  }
  return false;
}

// The innermost elements whose text holds the wanted text.
function holdersOf(wanted, start = document) {
  const needle = squeeze(wanted);
  const found = [];
  const descend = (element) => {
    if (element.matches?.(UNSPOKEN) || !squeeze(element.textContent).includes(needle)) return false;
    let inChild = false;
    for (let child = element.firstElementChild; child && found.length < MOST_MARKS; child = child.nextElementSibling) {
      if (descend(child) || (child.matches(UNSPOKEN) && squeeze(child.textContent).includes(needle))) inChild = true;
    }
    const inOwnText = () =>
      [...element.childNodes].some((node) => node.nodeType === 3 && squeeze(node.data).includes(needle));
    if (!inChild || inOwnText()) found.push(element.nodeType === Node.ELEMENT_NODE ? element : element.host);
    return true;
  };
  if (needle)
    for (const root of rootsOf(start)) descend(root === document ? document.body || document.documentElement : root);
  return found;
}

// A search highlight splits a word: "<mark>Order 12</mark>0" does not read "Order 12".
function wholeOf(element) {
  const glued =
    /^[\p{L}\p{N}]/u.test(element.nextSibling?.data || "") ||
    /[\p{L}\p{N}]$/u.test(element.previousSibling?.data || "");
  const split = element.localName === "mark" || (glued && styleOf(element).display === "inline");
  return split && element.parentElement ? wholeOf(element.parentElement) : element;
}

function matchOf(element, wanted) {
  const text = plain(textOf(element) || element.textContent);
  const ownText = [...element.childNodes]
    .filter((node) => node.nodeType === Node.TEXT_NODE)
    .map((node) => plain(node.data));
  const bare = text.replace(/^[^\p{L}\p{N}]+|[\s:*]+$/gu, "");
  if (text === wanted || bare === wanted || lessItsSerial(element, text) === wanted) return Match.WHOLE;
  if (ownText.includes(wanted) && !element.querySelector("mark")) return Match.WHOLE;
  // A text that spans cells says enough if it begins with a whole one.
  const cells = element.matches("tr,[role=row]")
    ? cellsOf(element)
        .map((cell) => plain(textOf(cell)))
        .filter(Boolean)
    : [];
  if (
    cells.some((cell, at) => wanted.startsWith(`${cell} `) && cells.slice(at).join(" ").startsWith(wanted)) &&
    hasWords(text, wanted)
  )
    return Match.DELIMITED;
  const parts = text.split(/\s[-–—·•|/]\s|[()[\]<>:;"#·•]|,\s/).map((part) => part.trim());
  if (parts.includes(wanted) || (/^#?\d/.test(wanted) && hasWords(text, wanted) && /^\p{L}+ \S+$/u.test(text)))
    return Match.DELIMITED;
  return hasWords(text, wanted) ? Match.WORDS : null;
}

function marksOf(text) {
  const wanted = plain(text);
  const marks = [...new Set(holdersOf(text).map(wholeOf))].map((element) => [element, matchOf(element, wanted)]);
  for (const element of findAll(
    "td input[type=text],img[alt],[aria-label]:is(form,section,nav,aside,table,ul,dialog,fieldset,[role])",
  )) {
    const said = element.localName === "input" ? element.value : attr(element, "aria-label") || attr(element, "alt");
    if (said.length >= wanted.length && plain(said) === wanted && !roleOf(element).match(/button|link|tab/))
      marks.push([element, Match.WHOLE]);
  }
  return marks.filter(([, match]) => match !== null);
}

// A heading among its siblings rules only as far as the next heading of its rank.
function runAfter(heading) {
  const run = [heading];
  for (
    let next = heading.nextElementSibling;
    next && next.localName !== heading.localName;
    next = next.nextElementSibling
  )
    run.push(next);
  return run;
}

// A grid may be drawn column by column, so that only their height on the screen ties a row's buttons to its name.
function cellsLevelWith(row) {
  const topOf = (element) => element.getBoundingClientRect().top;
  const rows = elementsIn(row.parentElement).filter(isShown);
  const cellsIn = (column) => {
    const cells = elementsIn(column);
    const level = rows.map((each) => cells.find((cell) => isShown(cell) && Math.abs(topOf(cell) - topOf(each)) < 2));
    // Cards of another list have words of their own. A column of buttons says the same in every row.
    const hasOnlyButtons = (cell) => cell?.querySelector(CONTROLS) && ![...cell.childNodes].some(hasLooseText);
    const said = level.map((cell) => (hasOnlyButtons(cell) ? nameOf(cell.querySelector(CONTROLS)) : null));
    return said.every((each) => each !== null && each === said[0]) ? [level[rows.indexOf(row)]] : [];
  };
  if (rows.length < 2 || rows.length > MOST_MARKS || !rows.includes(row)) return [];
  for (let own = row.parentElement, depth = 0; own?.parentElement && depth < 3; own = own.parentElement, depth++) {
    const columns = elementsIn(own.parentElement).filter((each) => each !== own && each.childElementCount >= rows.length);
    const cells = columns.flatMap(cellsIn);
    if (cells.length) return cells;
  }
  return [];
}

// Words in the flow of the page, outside any control or menu.
function hasLooseText(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeType === Node.TEXT_NODE && hasLetters(node.data);
  const isInFlow = styleOf(node).display !== "none" && !/absolute|fixed/.test(styleOf(node).position);
  return isInFlow && !node.matches(CONTROLS) && [...node.childNodes].some(hasLooseText);
}

function scopeAround(mark) {
  const heading = mark.closest(HEADINGS);
  if (
    heading &&
    elementsIn(heading.parentElement).some((other) => other !== heading && other.localName === heading.localName)
  ) {
    return { parts: runAfter(heading), record: false };
  }
  const offersMore = (node) => [...findAll(`${CONTROLS},[onclick]`, node)].some((other) => !holds(other, mark));
  // A table that lays out the whole page has a row too, and that row is no record.
  const cell = mark.closest(CELLS);
  const isLayout = !!cell && !!recordOf(mark)?.contains(cell) && cell.querySelectorAll(CONTROLS).length > MOST_CONTROLS_IN_A_CELL;
  const record = isLayout ? null : recordOf(mark);
  for (let node = mark; node; node = parentOf(node)) {
    if (node === record) {
      // The text block of a card can look like a record by itself, beside the block that holds the buttons.
      const outer = !node.matches(ROWS) && !offersMore(node) && recordOf(parentOf(node));
      const onlyOne = outer && !node.parentElement.querySelector(":scope > :nth-child(4)");
      const beside = onlyOne || offersMore(node) ? [] : cellsLevelWith(node);
      return { parts: onlyOne ? [outer] : [...partsOfRow(node), ...beside], record: true };
    }
    if (node.matches(REGIONS) && !record) return { parts: [node], record: false };
    if (!record && node !== mark && offersMore(node)) return { parts: [node], record: false, grows: true };
  }
  return { parts: [document.documentElement], record: false };
}

function describedAs(text) {
  const wanted = plain(text);
  const descriptionOf = (element) =>
    referenced(element, "aria-describedby")
      .map((part) => part.textContent)
      .join(" ") ||
    attr(element, "aria-description") ||
    attr(element, "title");
  return findAll("[aria-describedby],[aria-description],[title]").filter(
    (element) => plain(descriptionOf(element)) === wanted && element.matches(CONTROLS),
  );
}

function scopesOf(texts) {
  return texts.flatMap((text) => {
    const scopes = [];
    for (const [mark, match] of marksOf(text)) {
      const scope = scopeAround(mark);
      const facts = {
        text,
        match,
        mark,
        said: mark.textContent,
        heading: !!mark.closest(HEADINGS),
        column: columnOf(mark),
        columns: tableOf(mark) && !sidewaysScrollerOf(tableOf(mark)) ? headersOf(tableOf(mark)) : [],
        hidden: !isRendered(mark),
      };
      scopes.push({ ...scope, ...facts, reach: 0 });
      // Loose text has no container of its own, so wider ones are offered too, nearest first.
      let node = scope.parts[0];
      for (let reach = 1; scope.grows && reach <= 3 && !node.matches(REGIONS) && parentOf(node); reach++) {
        node = parentOf(node);
        const rivals = [...node.querySelectorAll(mark.localName)].filter(
          (other) => attr(other, "class") === attr(mark, "class"),
        );
        if (rivals.length > 1) break;
        scopes.push({ ...facts, parts: [node], record: false, reach });
      }
    }
    // A control's own description is nearer to it than any container.
    for (const mark of describedAs(text)) {
      const facts = { text, match: Match.WHOLE, mark, said: mark.textContent, heading: false, column: "", columns: [] };
      scopes.push({ ...facts, parts: [mark], record: false, hidden: !isRendered(mark), reach: -1 });
    }
    return withUndrawn(text, scopes);
  });
}

// A row's menu or editor is often drawn at the end of the page. It belongs to the row whose click opened it.
let opened = { by: null, popups: [] };

function notePopups() {
  const by = since.element;
  if (!by || opened.popups.some((popup) => holds(popup, by))) return;
  const changed = [...since.added, ...[...since.added].map((box) => box.firstElementChild), ...since.changes.keys()];
  const floats = (box) => box?.isConnected && /absolute|fixed/.test(styleOf(box).position) && !box.closest(ROWS);
  const declared = referenced(by, "aria-controls");
  opened = { by, popups: (declared.length ? declared : changed.filter(floats)).filter(isShown) };
}

const popupsOf = remembered((scope) => {
  notePopups();
  const isOurs = opened.by && scope.parts.some((part) => holds(part, opened.by));
  return isOurs ? opened.popups.filter((popup) => !holds(popup, scope.mark)) : [];
});

function inScope(scope, element) {
  if (!scope.parts.some((part) => holds(part, element))) return popupsOf(scope).some((popup) => holds(popup, element));
  const row = ancestor(element, ROWS);
  // Text outside every row, such as "Results for Ada", does not speak for the rows below it.
  return (
    !row ||
    scope.heading ||
    holds(row, scope.mark) ||
    holds(scope.mark, row) ||
    (scope.record && scope.parts.includes(row)) ||
    (scope.record && !row.matches("tr,[role=row]"))
  );
}
