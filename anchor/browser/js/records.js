// Between choosing a row and confirming, the page may give the row or the dialog to another record.

const MOST_ROWS_COMPARED = 200;

// What the other rows say where this one says its name.
function otherNames(mark) {
  const [record, cell] = [recordOf(mark), mark.closest(CELLS)];
  const rows = elementsIn(record?.parentElement).filter((row) => row !== record);
  const counterpart = (row) =>
    cell
      ? cellsOf(row)[cellsOf(record).indexOf(cell)]
      : [...row.querySelectorAll(mark.localName)].find((other) => attr(other, "class") === attr(mark, "class"));
  const parts = rows.slice(0, MOST_ROWS_COMPARED).map(counterpart).filter(Boolean);
  return parts.map((part) => tidy(part.textContent)).filter((name) => /\p{L}{3}/u.test(name));
}

const SERIAL = /^(#\d+:?|\d+[.)]|\[[\p{L}\d]+-\d+\]|[\p{L}\d]+-\d+:)\s+(?=\S)/u;

// Where a list numbers all of its records, as in "3. Lost invoice", the number is no part of the name.
function lessItsSerial(mark, text) {
  const isNumbered = SERIAL.test(text) && recordOf(mark) && otherNames(mark).every((name) => SERIAL.test(name));
  return isNumbered ? text.replace(SERIAL, "") : text;
}

// `opener` was pressed in the chosen row, and `target` is to be pressed now. Gives the other record's name, if any.
function otherRecord(target, openerId) {
  const opener = nodeOf(openerId);
  const scope = opener && recordScopes.get(opener);
  if (!scope?.mark.isConnected) return "";
  const question = plain(ancestor(target, `${DIALOGS},[role=tooltip]`)?.innerText);
  if (hasWords(question, plain(scope.text))) return "";
  if (!hasWords(plain(scope.mark.textContent), plain(scope.text)) && scope.mark.textContent !== scope.said)
    return tidy(scope.mark.textContent);
  return otherNames(scope.mark).find((name) => hasWords(question, plain(name))) || "";
}

// A request of the page's own that its server could not answer, and that has not been made again since.
function failedLoad() {
  const requests = performance.getEntriesByType("resource").filter((each) => /fetch|xmlhttp/.test(each.initiatorType));
  const own = requests.filter((each) => each.name.startsWith(`${location.origin}/`));
  const latest = new Map(own.map((each) => [new URL(each.name).pathname, each.responseStatus]));
  const failed = [...latest].find(([, status]) => status >= 500);
  return failed ? `${failed[0]} answered HTTP ${failed[1]}` : "";
}
