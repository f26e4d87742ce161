// Values that a label names, such as "Total: 12.50", a term and its definition, or a cell and its header.

const LONGEST_LABEL = 60;
const MOST_LABELS = 2000;

// A closed drawer or dialog may stay in the page: beyond the edge of the window, or transparent.
const isPutAway = remembered((element) => {
  if (!element || element === document.body) return false;
  const isMarked = element.matches("[aria-hidden=true],[inert]");
  if (isMarked || isFixed(element)) {
    const box = rectOf(element);
    const isBeside = box.width > 0 && (box.left >= document.documentElement.clientWidth - 1 || box.right <= 1);
    const isBeyond = isFixed(element) && box.height > 0 && (box.top >= innerHeight - 1 || box.bottom <= 1);
    if (isBeside || isBeyond || (styleOf(element).opacity === "0" && !element.matches(FIELDS))) return true;
  }
  return isPutAway(parentOf(element));
});

const isInUse = (field) => !!field?.matches(FIELDS) && isShown(seenAs(field)) && !isPutAway(field);

// A box that has no words of its own stands for the one field in it.
function fieldOrBox(box) {
  const fields = box.querySelectorAll && !box.matches(FIELDS) ? findAll(FIELDS, box).filter(isShown) : [];
  return fields.length === 1 && !fields[0].matches(BOXES) && !textOf(box) ? fields[0] : box;
}

function valueOf(holder, attribute) {
  if (attribute) {
    const parts = [holder, ...(holder.querySelectorAll?.("*") || [])];
    return parts.find((each) => each.hasAttribute?.(attribute))?.getAttribute(attribute) ?? null;
  }
  const part = fieldOrBox(holder);
  if (part.matches?.(FIELDS)) return part.type === "password" ? null : readValue(part).value;
  return part.data?.replace(/^\s*:/, "") ?? shownText(part);
}

function readElement(element, { attribute, is_label, is_named }) {
  const label = is_label ? element : is_named && headerCellOf(element);
  const holder = label ? valueNamedBy(label) : element;
  const value = holder && (attribute || !isPutAway(element)) ? valueOf(holder, attribute) : null;
  return { found: value !== null, value: value && tidy(value) };
}

// A table may have its headers in plain cells. With two columns it is more likely a list of labels and values.
function plainHeaderOf(cell) {
  const [row, table] = [cell.parentElement, cell.closest("table")];
  const first = table?.rows[0];
  if (!first || first === row || table.querySelector("th") || first.querySelector(CONTROLS)) return "";
  const names = [...first.cells].map((each) => shownText(each));
  const areHeaders = names.length > 2 && names.length === row.cells?.length && !names.some((name) => /\d/.test(name));
  return areHeaders ? names[cell.cellIndex] : "";
}

// One element may hold several lines of "Label: value", as preformatted text does.
function labelledLines(part) {
  const own = ownText(part);
  if (!own.includes(":") || part.querySelector(":not(br)")) return [];
  const lines = (part.innerText ?? "").trim().split("\n").map((line) => tidy(line).match(/^([^:]+):\s+(\S.*)/));
  return lines.slice(1).some(Boolean) ? lines.filter(Boolean) : [];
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
    if (box.matches?.("tr,[role=row]"))
      for (const cell of cellsOf(box)) add(columnOf(cell) || plainHeaderOf(cell), cell, cellText(cell));
    for (const part of shownTexts(box === document ? undefined : box)
      .concat(box === document ? [] : box)
      .slice(0, MOST_LABELS)) {
      if ((ancestor(part, `${CONTROLS},${MENUS}`) && !headerCellOf(part)) || isInUse(part.closest("label")?.control) || isPutAway(part))
        continue;
      const [, label] = ownText(part).match(/^([^:]+):\s+\S/) || [];
      const holder = !label && valueNamedBy(part);
      const lines = labelledLines(part);
      if (lines.length) for (const [, name, value] of lines) add(name, part, value);
      else if (label) add(label, part, shownText(part).slice(shownText(part).indexOf(`${label}:`) + label.length + 1));
      else if (/:$/.test(ownText(part)) && part.firstElementChild)
        add(ownText(part), part.lastElementChild, valueOf(part.lastElementChild));
      else if (
        holder &&
        !(part.closest("label")?.control && holder.matches?.("label")) &&
        isRendered(holder.data ? part : holder)
      )
        add(ownText(part), holder, valueOf(holder), { heading: !!part.closest(HEADINGS) });
    }
  }
  return found;
}
