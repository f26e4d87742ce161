// Filters the failures, and follows a link to one that is on another page. The report is complete without it.
"use strict";

(() => {
  const CHOICES = ["suite", "executor", "level"];
  const form = document.getElementById("filter");
  const status = document.getElementById("matches");
  const elsewhere = document.getElementById("elsewhere");
  const pagers = document.querySelectorAll("#elsewhere ~ .pager");
  const thisPage = Number(form.dataset.page);
  const folder = new URL(".", document.currentScript.src);

  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const pageName = (number) => (number === 1 ? "index.html" : `failures-${number}.html`);

  const here = [...document.querySelectorAll(".failure")].map((element) => ({
    element,
    ...element.dataset,
    text: fold([...element.querySelectorAll("[data-text]")].map((part) => part.textContent).join("\n")),
  }));

  const others = [];
  window.addFailures = (entries) => {
    for (const [page, id, suite, executor, level, text] of entries) {
      if (page !== thisPage) others.push({ page, id, suite, executor, level, text: fold(text) });
    }
  };

  function loadScript(name) {
    return new Promise((onload, onerror) => {
      document.head.append(Object.assign(document.createElement("script"), { src: folder + name, onload, onerror }));
    });
  }

  let loading;
  function loadOthers() {
    const length = Number(form.dataset.searchFiles);
    loading ??= Promise.all(Array.from({ length }, (_, index) => loadScript(`search-${index + 1}.js`)));
    return loading;
  }

  const wanted = () => new URLSearchParams([...new FormData(form)].filter(([, value]) => value));

  function matcher(query) {
    const words = fold(query.get("text") ?? "").split(/\s+/);
    const choices = CHOICES.filter((name) => query.has(name)).map((name) => [name, query.get(name)]);
    return (failure) =>
      choices.every(([name, value]) => failure[name] === value) && words.every((word) => failure.text.includes(word));
  }

  function linkToOtherPages(matches, query) {
    const counts = new Map();
    for (const { page } of matches) counts.set(page, (counts.get(page) ?? 0) + 1);
    const links = [...counts]
      .sort(([first], [second]) => first - second)
      .map(([page, count]) =>
        Object.assign(document.createElement("a"), {
          href: `${pageName(page)}?${query}#failures`,
          textContent: `Page ${page} (${count})`,
        }),
      );
    elsewhere.replaceChildren(...links);
    elsewhere.hidden = !links.length;
  }

  async function filter() {
    const query = wanted();
    const isFiltered = String(query) !== "";
    const matches = matcher(query);
    for (const failure of here) failure.element.hidden = !matches(failure);
    for (const pager of pagers) pager.hidden = isFiltered;
    elsewhere.hidden = true;
    const shown = `${here.filter(matches).length} of ${here.length} on this page match`;
    status.textContent = isFiltered ? `${shown}.` : "";
    if (!isFiltered || !pagers.length) return;
    try {
      await loadOthers();
    } catch {
      status.textContent = `${shown}. The other pages could not be searched.`;
      for (const pager of pagers) pager.hidden = false;
      return;
    }
    if (String(query) !== String(wanted())) return;
    const more = others.filter(matches);
    status.textContent = `${shown}, and ${more.length} on other pages.`;
    linkToOtherPages(more, query);
  }

  async function followLink() {
    const id = location.hash.slice(1);
    if (!id.startsWith("row-")) return;
    const element = document.getElementById(id);
    if (element) {
      if (element.hidden) {
        form.reset();
        filter();
      }
      for (const details of element.querySelectorAll("details")) details.open = true;
      element.scrollIntoView();
      return;
    }
    await loadOthers();
    const failure = others.find((other) => other.id === id);
    if (failure) {
      location.replace(`${pageName(failure.page)}#${id}`);
    } else {
      status.textContent = "The linked row is not among this report's failures.";
      status.scrollIntoView();
    }
  }

  for (const [name, value] of new URLSearchParams(location.search)) {
    if ([...CHOICES, "text"].includes(name)) form.elements[name].value = value;
  }
  form.hidden = false;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    filter();
    const address = new URL(location);
    address.search = wanted();
    address.hash = "failures";
    history.replaceState(null, "", address);
  });
  addEventListener("hashchange", followLink);
  filter();
  followLink();
})();
