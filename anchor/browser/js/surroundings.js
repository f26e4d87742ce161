// What is around a control that is about to be used. Once its write is being held, the page cannot be asked.

const tokensIn = (text) => [
  ...new Set([...(text.match(/[\p{L}\p{N}]+(?:[-_.@][\p{L}\p{N}]+)*/gu) || []), ...(text.match(/\d+/g) || [])]),
];
const UUID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/gi;
const LONGEST_MARKUP = 50_000;

// The 4 of a class such as `gap-4` is nobody's number, and neither is the 3 in an icon's `www.w3.org`.
function tokensOfMarkup(element) {
  const markup = element.outerHTML.slice(0, LONGEST_MARKUP).replace(/ (xmlns(:\w+)?|stroke-[\w-]+)="[^"]*"/g, "");
  return tokensIn(markup.replace(/ (class|style|tabindex|width|height|viewBox|d)="[^"]*"/g, (styling) => styling.replace(/(?<!\d)\d{1,2}(?!\d)/g, "")));
}

// Where a record's id can be seen before it travels in a write, and what the form shows.
function surroundings(element, withFigures) {
  const around = ancestor(element, ROWS) || recordOf(element);
  const row = around && !isHeaderRow(around) ? around : null;
  const form = formOf(element);
  const box = form || ancestor(element, DIALOGS) || document.body;
  const fields = findAll("input,select,textarea", box)
    .slice(0, 500)
    .filter((field) => field.type !== "hidden" && roleOf(field) !== "button");
  // An entry of a row's menu is about that row, wherever the menu is drawn.
  const owner = recordScopes.get(element)?.parts[0];
  // A row's buttons may be a list of their own, whose items are no records.
  const isOnlyWrapped = !!row && row.matches("li,[role=listitem]") && tidy(row.textContent) === tidy(element.textContent);
  const chosen = owner?.isConnected && (isOnlyWrapped || !holds(owner, element)) ? owner : row;
  const inRow = chosen ? tokensOfMarkup(chosen) : [];
  // A spacer row is no other record, beside which each word of this one would look like its key.
  const isOther = (other) => other !== chosen && (hasLetters(other.textContent) || other.querySelector(`${CONTROLS},img`));
  const others = elementsIn(chosen?.parentElement).slice(0, 40).filter(isOther).slice(0, 12);
  // The one card that a search has left has no peers to show that it is a record.
  const lone = !chosen && asObserved.get(element)?.marks.find((scope) => scope.grows || scope.reach > 0);
  const common = new Set(others.flatMap(tokensOfMarkup));
  return {
    row: inRow,
    lone_card: lone && !lone.parts[0].querySelector(ROWS) ? tokensOfMarkup(lone.parts[0]) : [],
    row_only: others.length ? inRow.filter((token) => !common.has(token)) : [],
    own: tokensIn([...element.attributes].filter(({ name }) => /^(id|value|href|data-.*)$/.test(name)).map(({ value }) => value).join(" ")),
    address: tokensIn(
      `${location.pathname} ${location.search} ${[...new URLSearchParams(location.search).values()].join(" ")} ${location.hash}`,
    ),
    page: tokensOfMarkup(row && !form ? row : box),
    uuids: withFigures ? [...new Set(document.body.innerHTML.match(UUID))].slice(0, 5000) : [],
    has_failed_read: performance
      .getEntriesByType("resource")
      .some((entry) => /fetch|xmlhttp/.test(entry.initiatorType) && entry.responseStatus >= 400),
    shown: fields.filter((field) => field.type !== "checkbox" && field.type !== "radio").map((field) => field.value),
    figures: withFigures ? [...new Set(document.body.innerText.match(/\d+(?:[.,]\d+)*/g))].slice(0, 5000) : [],
    boxes: fields.filter((field) => field.type === "checkbox").map((field) => field.name),
    passwords: findAll("input[type=password]").map((field) => field.value),
    submitter: roleOf(element) === "button" ? attr(element, "name") : "",
    label: nameOf(element),
    visible: fields.filter((field) => field.name && !field.matches(BOXES) && isShown(field)).map((field) => field.name),
    editable: fields.filter((field) => field.name && field.type !== "checkbox").map((field) => field.name),
    opens_tab: /^[^_]|^_blank/.test(attr(element, "formtarget") || attr(element, "target") || (form ? attr(form, "target") : "")),
  };
}
