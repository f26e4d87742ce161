// Shows the runs that match the form or the address, whichever page they are on.
"use strict";

(() => {
  const AT_A_TIME = 50;
  const SHORT_SPREAD = 8;
  const byId = (id) => document.getElementById(id);
  const [form, list, status, spread] = ["filter", "runs", "matches", "spread"].map(byId);
  const { outcome, text } = form.elements;
  const facets = [...form.querySelectorAll("[data-facet]")];
  const fields = [...facets, outcome, text];
  const { searchFiles, cardsInFiles } = JSON.parse(form.dataset.settings);
  const folder = new URL(".", document.currentScript.src);
  // What a page of failures shows until something is chosen. The page of all runs has none.
  const written = [...list.children];
  const usualOutcome = outcome.value;

  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const counted = (count, word) => `${count.toLocaleString("en")} ${word}${count === 1 ? "" : "s"}`;
  const fold = (words) => words.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const isChosen = (field) => field.value !== (field === outcome ? usualOutcome : "");
  for (const option of form.querySelectorAll("option")) option.dataset.label = option.textContent;

  // A page that is opened from disk cannot fetch, so the data comes as scripts that call `receive`.
  const received = new Map();
  const loading = new Map();
  window.receive = (name, content) => received.set(name, content);
  async function load(name) {
    if (!loading.has(name)) {
      const append = (onload, onerror) => document.head.append(make("script", { src: folder + name, onload, onerror }));
      loading.set(name, new Promise(append));
    }
    await loading.get(name);
    return received.get(name);
  }

  let runs;
  async function loadRuns() {
    const files = await Promise.all(Array.from({ length: searchFiles }, (_, index) => load(`search-${index + 1}.js`)));
    if (runs) return;
    const cards = cardsInFiles.flatMap((length, file) => Array.from({ length }, (_, place) => [file + 1, place]));
    runs = files.flat().map(([id, values, tallies], index) => ({ id, values, tallies, card: cards[index] }));
  }

  const loadCards = (some) => Promise.all([...new Set(some.map((run) => run.card[0]))].map((n) => load(`cards-${n}.js`)));
  const cardOf = (run) => received.get(`cards-${run.card[0]}.js`)[run.card[1]];

  // The search looks in the card itself, so it finds every word that is shown.
  const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&#34;": '"', "&#39;": "'" };
  const textOf = (run) => (run.text ??= fold(cardOf(run).replace(/<[^>]*>|&#?\w+;/g, (it) => ENTITIES[it] ?? " ")));

  // The first option of each list is "all".
  const optionOf = (run, select) => select.options[run.values[select.dataset.facet] + 1];
  const tally = (run, index) => (index ? (run.tallies[index - 1] ?? 0) : 1);

  function narrowed(some, except) {
    const chosen = facets.filter((select) => select !== except && select.value);
    const wanted = chosen.map((select) => [select.dataset.facet, select.selectedIndex - 1]);
    const kind = except === outcome ? 0 : outcome.selectedIndex;
    return some.filter((run) => tally(run, kind) && wanted.every(([facet, value]) => run.values[facet] === value));
  }

  // Each option says how many runs it would give, and one that would give none is not offered.
  function countOptions(some) {
    for (const select of [...facets, outcome]) {
      const others = narrowed(some, select);
      const options = [...select.options];
      const counts = options.map((_, index) => (select === outcome ? others.filter((run) => tally(run, index)).length : 0));
      if (select !== outcome) for (const run of others) counts[run.values[select.dataset.facet] + 1]++;
      options.slice(1).forEach((option, index) => {
        option.textContent = `${option.dataset.label} (${counts[index + 1].toLocaleString("en")})`;
        option.hidden = !counts[index + 1] && !option.selected;
      });
    }
  }

  function showChoices() {
    const buttons = fields.filter(isChosen).map((field) =>
      make("button", {
        type: "button",
        textContent: `${field.labels[0].textContent}: ${field === outcome ? field.selectedOptions[0].dataset.label : field.value} ×`,
        title: "Remove this filter",
        onclick() {
          field.value = field === outcome ? usualOutcome : "";
          text.focus({ preventScroll: true });
          changed();
        },
      }),
    );
    byId("chosen").replaceChildren(...buttons);
  }

  // A table has a line for each executor, run and model, so this is what its figures can be compared with.
  function showSpread(matches) {
    const selects = ["suite", "part", "executor", "run", "model"].map((name) => form.elements[name]);
    const groups = new Map();
    for (const run of matches) {
      const key = selects.map((select) => run.values[select.dataset.facet]).join();
      if (!groups.has(key)) groups.set(key, { run, count: 0 });
      groups.get(key).count++;
    }
    const lines = [...groups.values()].map(({ run, count }) => {
      const [suite, part, executor, number, model] = selects.map((select) => optionOf(run, select).value);
      const line = `${executor}, run ${number}${model === "none" ? "" : `, ${model}`}`;
      return `${suite} · ${part} · ${line} — ${counted(count, "run")}`;
    });
    spread.querySelector("ul").replaceChildren(...lines.sort().map((textContent) => make("li", { textContent })));
    spread.hidden = lines.length < 2;
    spread.open = lines.length <= SHORT_SPREAD;
  }

  function summary(matches, candidates) {
    if (!matches.length) {
      const others = narrowed(candidates, outcome).length;
      if (others) return `No run matches. Choose the outcome “Any” to see ${counted(others, "run")} with another outcome.`;
      return "No run matches. Remove a filter to see more.";
    }
    const found = `${counted(matches.length, "run")} ${matches.length === 1 ? "matches" : "match"}.`;
    const [option] = outcome.selectedOptions;
    if ("countsItems" in option.dataset) {
      const items = matches.reduce((sum, run) => sum + tally(run, outcome.selectedIndex), 0);
      return `${found} ${option.dataset.label} in them: ${items.toLocaleString("en")}.`;
    }
    if (outcome.selectedIndex) return found;
    const passed = outcome.querySelector("[value=passed]").index;
    return `${found} Passed: ${matches.filter((run) => tally(run, passed)).length.toLocaleString("en")}.`;
  }

  let latest = 0;
  async function showCards(matches, from, turn) {
    const some = matches.slice(from, from + AT_A_TIME);
    await loadCards(some);
    if (turn !== latest) return;
    if (!from) list.replaceChildren();
    list.querySelector(".more")?.remove();
    // The cards were escaped when the report was built.
    list.insertAdjacentHTML("beforeend", some.map(cardOf).join(""));
    const left = matches.length - from - some.length;
    if (from) list.children[from].querySelector("a").focus();
    if (!left) return;
    const more = make("button", { type: "button", className: "more", textContent: `Show more (${counted(left, "run")} left)` });
    more.addEventListener("click", () => showCards(matches, from + AT_A_TIME, turn).catch(apologise), { once: true });
    list.append(more);
  }

  function apologise() {
    status.textContent = "The runs could not be loaded. Keep the folder report-files beside this page, and reload it.";
  }

  async function filter() {
    const turn = ++latest;
    showChoices();
    const isAsWritten = written.length && !fields.some(isChosen);
    if (isAsWritten && list.firstElementChild !== written[0]) list.replaceChildren(...written);
    const words = fold(text.value).split(/\s+/).filter(Boolean);
    await loadRuns();
    if (words.length) await loadCards(runs);
    if (turn !== latest) return;
    const candidates = words.length ? runs.filter((run) => words.every((word) => textOf(run).includes(word))) : runs;
    const matches = narrowed(candidates);
    if (!isAsWritten) await showCards(matches, 0, turn);
    if (turn !== latest) return;
    countOptions(candidates);
    showSpread(matches);
    status.textContent = summary(matches, candidates);
  }

  function changed() {
    const address = new URL(location);
    address.search = new URLSearchParams(fields.filter(isChosen).map((field) => [field.name, field.value]));
    address.hash = written.length ? "failures" : "";
    history.replaceState(null, "", address);
    filter().catch(apologise);
  }

  async function showLinked(id) {
    if (written.length && !byId(id)) return location.replace(`runs.html#${id}`);
    if (!written.length) {
      const turn = ++latest;
      await loadRuns();
      await showCards(runs.filter((run) => run.id === id), 0, turn);
      spread.hidden = true;
      const said = byId(id) ? "This is the linked run. " : "The linked run is not in this report. ";
      status.replaceChildren(said, make("a", { href: "runs.html", textContent: "Show all runs" }));
    }
    for (const details of byId(id)?.querySelectorAll("details") ?? []) details.open = true;
    if (written.length) byId(id).scrollIntoView();
    else form.scrollIntoView();
  }

  async function followAddress() {
    const id = location.hash.slice(1);
    const isLink = id.startsWith("row-");
    if (written.length || !isLink) await filter();
    if (isLink) await showLinked(id);
  }

  for (const [name, value] of new URLSearchParams(location.search)) {
    const field = fields.find((each) => each.name === name);
    if (!field || !value) continue;
    // A name that this report lacks must match nothing, and not everything.
    if (field !== text && ![...field.options].some((option) => option.value === value)) {
      field.add(new Option(value, value));
      field.lastElementChild.dataset.label = value;
    }
    field.value = value;
  }
  form.hidden = false;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", changed);
  addEventListener("hashchange", () => followAddress().catch(apologise));
  followAddress().catch(apologise);
})();
