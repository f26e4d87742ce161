// Other names for a control: the words beside its icon, and the names that browsers and Playwright's generator give it.

const MOST_OPTIONS_NAMED = 5;
// As in "Save (Ctrl+S)".
const SHORTCUT = /\s*\((?:(?:Ctrl|Shift|Alt|Cmd|Meta) ?\+|(?:CTRL|SHIFT|ALT)[ +-]|[⌘⇧⌥⌃])[^()]*\)$/;
const LIGATURE = /^[a-z]+(_[a-z]+)+$/;

function generatedText(element, side) {
  const { content } = getComputedStyle(element, side);
  const texts = content.startsWith('"') ? content.split(" / ").pop().match(/"(?:[^"\\]|\\.)*"/g) : [];
  return (texts ?? []).map((text) => text.slice(1, -1).replace(/\\(.)/g, "$1")).join("");
}

// A part of the accessible name. What a hidden label holds counts whether it is hidden or not.
function accessibleText(node, named, hiddenToo) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.nodeType !== Node.ELEMENT_NODE || node.matches("script,style,template,noscript")) return "";
  const isHidden = attr(node, "aria-hidden") === "true" || (!isRendered(node) && node.localName !== "title");
  if ((isHidden && !hiddenToo) || (node === named && node.matches(FIELDS))) return "";
  if (node.localName === "select") return ` ${[...node.selectedOptions].map((option) => option.label).join(" ")} `;
  // What is typed into a field of the label is data, and no part of a name that is kept.
  if (node.matches(FIELDS)) return " ";
  const own = attr(node, "aria-label") || attr(node, "alt");
  if (own) return ` ${own} `;
  const inner = [...childrenOf(node)].map((child) => accessibleText(child, named, hiddenToo)).join("");
  const text = generatedText(node, "::before") + inner + generatedText(node, "::after") || attr(node, "title");
  return /^(inline|contents)$/.test(styleOf(node).display) && node.localName !== "br" ? text : ` ${text} `;
}

function accessibleName(element) {
  const labels = referenced(element, "aria-labelledby");
  const parts = labels.length ? labels : [labelOf(element) || (takesValue(roleOf(element)) ? null : element)];
  const texts = parts.filter(Boolean).map((part) => accessibleText(part, element, !isRendered(part)));
  return tidy(texts.join(" ")).slice(0, LONGEST_NAME);
}

// A label may hold a hint as well, on a line of its own below the name.
function firstLineOfLabel(field) {
  const label = referenced(field, "aria-labelledby")[0] || labelOf(field);
  const parts = [...(label?.childNodes ?? [])].filter((part) => !holds(part, field) && hasLetters(wordsOf(part)));
  const isALine = (part) => part.nodeType === Node.ELEMENT_NODE && /^(block|flex|grid)$/.test(styleOf(part).display);
  return parts.length > 1 && parts.slice(0, 2).some(isALine) ? wordsOf(parts[0]) : "";
}

const wordsOf = (node) =>
  node.nodeType === Node.TEXT_NODE ? tidy(node.data) : node.matches?.(`:not(${UNSPOKEN})`) ? textOf(node) : "";

// A count or a serial number that the page sets apart from the words, as in "Inbox (3)". The 2 of "Room 2" is not one.
function isBadge(part) {
  const text = tidy(part.textContent);
  const isPainted = () => styleOf(part).backgroundColor !== "rgba(0, 0, 0, 0)" && part.localName !== "mark";
  return /^[([{]\d+\+?[)\]}]$/.test(text) || (/^\d+\+?$/.test(text) && isPainted());
}

function wordsBesideBadge(element, name) {
  const badge = /\d/.test(name) && [...element.querySelectorAll("*")].slice(0, 6).find(isBadge);
  return badge ? textOf(element, badge) : "";
}

// An entry may explain itself in a sentence below its title.
function wordsAboveHelp(element, name) {
  const help = name.length > 30 && element.lastElementChild;
  const isHelp = help && styleOf(help).display === "block" && /^\p{Lu}\S* .* /u.test(textOf(help));
  return isHelp && name.endsWith(textOf(help)) ? textOf(element, help) : "";
}

function aliasesOf(element, name) {
  const aliases = [attr(element, "aria-label") && !attr(element, "aria-labelledby") ? "" : accessibleName(element)];
  if (!takesValue(roleOf(element)))
    aliases.push(wordsBesideBadge(element, name), wordsAboveHelp(element, name), name.replace(SHORTCUT, ""), lessItsSerial(element, name));
  if (takesValue(roleOf(element)) && attr(element, "aria-label"))
    aliases.push(tidy(attr(element, "aria-label")), labelInName(element, roleOf(element), name));
  if (takesValue(roleOf(element)) && name.includes(" ")) aliases.push(firstLineOfLabel(element), labelLessPosition(element, name));
  // The generator calls a list inside its label by the start of the label's whole text, options included.
  if (element.localName === "select" && element.closest("label")) {
    const options = [...element.options].slice(0, MOST_OPTIONS_NAMED).map((option) => tidy(option.label));
    aliases.push(...options.map((_, last) => tidy([name, ...options.slice(0, last + 1)].join(" "))));
  }
  return aliases.filter((alias) => alias !== name && hasLetters(alias));
}

function isIcon(element) {
  if (element.matches("svg,img,[role=img]")) return true;
  if (element.matches("i[aria-label],span[aria-label]") && !element.textContent.trim()) return true;
  const text = element.childElementCount ? "" : element.textContent.trim();
  const isOneWord = /^[a-z_]+$/.test(text) && element.matches("i,span,mat-icon");
  return isOneWord && (LIGATURE.test(text) || /icon|symbol/i.test(`${attr(element, "class")} ${styleOf(element).fontFamily}`));
}

// An icon font draws a word, such as "delete", and that word is all that its button says.
function ligatureIn(element) {
  const icon = [...element.querySelectorAll("i,span,mat-icon")].slice(0, 6).find(isIcon);
  return icon?.textContent.replaceAll("_", " ") ?? "";
}

// "New" for a button named "plus New". Empty if the name holds no icon's words.
function wordsBesideIcon(element, name) {
  if (!element.firstElementChild || !name.includes(" ") || element.matches("[aria-label],[aria-labelledby]")) return "";
  const icon = [...element.querySelectorAll("svg,img,i,span,mat-icon,[role=img]")].slice(0, 6).find(isIcon);
  const words = icon ? textOf(element, icon) : "";
  return words !== name && hasLetters(words) ? words.slice(0, LONGEST_NAME) : "";
}
