// A calendar is known by its shape: the numbers from 1 to at least 28, in order, under a month and a year.

const SHORTEST_MONTH = 28;
const DAY_WITH_ONE_READING = 15;
const YEAR = /\b\d{4}\b/;

function monthGrids() {
  const grids = [[]];
  for (const part of shownTexts().filter(
    (part) => /^\d{1,2}$/.test(ownText(part)) && !part.closest("th,[role=rowheader]"),
  )) {
    const day = Number(ownText(part));
    if (day === 1) grids.push([]);
    if (day === grids.at(-1).length + 1) grids.at(-1).push(part);
  }
  return grids.filter((days) => days.length >= SHORTEST_MONTH && days.length <= 31);
}

// The words in a box, with what its fields show.
function captionIn(node, grid) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (
    node.nodeType !== Node.ELEMENT_NODE ||
    !isRendered(node) ||
    (node !== grid && grid.contains(node) && /^\d+$/.test(ownText(node)))
  )
    return "";
  if (node.matches("input,select")) return readValue(node).value;
  return [...childrenOf(node)].map((child) => captionIn(child, grid)).join(" ");
}

function saidOfDay(day) {
  const parts = [day, day.parentElement, day.firstElementChild].filter(Boolean);
  return (
    parts
      .flatMap((part) =>
        ["aria-label", "title", "datetime", "data-date", "data-day", "data-value"].map((name) => attr(part, name)),
      )
      .find((text) => YEAR.test(text)) || ""
  );
}

function readCalendar(field) {
  const all = monthGrids();
  const opened = all.filter((days) => hasAppeared(days[0]));
  const grids = opened.length ? opened : all.filter((days) => holds(frameOf(field), days[0]));
  const months = grids.map((days) => {
    const grid = ancestor(days[0], (node) => holds(node, days.at(-1)));
    const box = ancestor(grid, (node) => YEAR.test(captionIn(node, grid)) || holds(parentOf(node) || node, field));
    return {
      box,
      days: days.map(idOf),
      language: languageOf(grid),
      said: saidOfDay(days[DAY_WITH_ONE_READING - 1]),
      caption: tidy(captionIn(box, grid)).slice(0, 200),
    };
  });
  if (!months.length) return { months, buttons: [], years: [] };
  let box = months[0].box;
  for (let depth = 0; depth < 2 && parentOf(box) !== document.body && !holds(parentOf(box), field); depth++)
    box = parentOf(box);
  const parts = findAll("*", box).filter(isShown);
  const isButton = (part) =>
    (/button|link/.test(roleOf(part)) || (!roleOf(part) && isClickable(part))) &&
    !isSubmit(part) &&
    !/^\d+$/.test(textOf(part));
  return {
    months: months.map(({ box, ...month }) => month),
    buttons: listed(parts.filter(isButton)),
    years: listed(
      parts.filter((part) => part.matches("input,select") && !part.disabled && /^\d{4}$/.test(readValue(part).value)),
    ),
  };
}
