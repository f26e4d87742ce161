// The client-side application behind every page. Its records live in localStorage, one list per key.
// `wiring` gives each live element its behaviour by position, so no id, class or attribute names a target.
function start(app, wiring) {
  const elements = [...document.body.querySelectorAll("*")];
  const wired = new Map(wiring.map(([position, settings]) => [elements[position], settings]));
  const having = (name, root = document) =>
    [...wired].filter(([element, settings]) => name in settings && root.contains(element));
  const part = (name) => having("part").find(([, settings]) => settings.part === name)?.[0];

  const read = (list) => JSON.parse(localStorage.getItem(`${app}.${list}`) ?? "[]");
  const append = (list, record) => write(list, [...read(list), record]);
  function write(list, records) {
    if (records.length) localStorage.setItem(`${app}.${list}`, JSON.stringify(records));
    else localStorage.removeItem(`${app}.${list}`);
  }

  function itemOf(element) {
    for (let node = element; node; node = node.parentElement) {
      if (wired.get(node)?.item) return wired.get(node).item;
    }
    return undefined;
  }

  function announce(message, record = {}, region = "status") {
    part("status").textContent = part("alert").textContent = "";
    part(region).textContent = message.replace(/\{(\w+)\}/g, (_, name) => record[name]);
  }

  function render() {
    for (const [element, { count }] of having("count")) element.textContent = read(count).length;
    for (const [element, { when }] of having("when")) {
      element.hidden = !read(when).some((record) => record.item === itemOf(element));
    }
    for (const [element, { list, line }] of having("list")) {
      const lines = read(list).map((record) => line.replace(/\{(\w+)\}/g, (_, name) => record[name]));
      element.replaceChildren(...lines.map((text) => Object.assign(document.createElement("li"), { textContent: text })));
    }
  }

  function showPanel(name, title) {
    for (const [element, { panel }] of having("panel")) element.hidden = panel !== name;
    if (name === "section") part("section-title").textContent = title;
    window.scrollTo(0, 0);
  }

  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  function filter(text) {
    for (const [row] of having("item", part("results"))) {
      row.hidden = !plain(row.textContent).includes(plain(text));
      row.style.display = "";
    }
  }

  function valuesOf(form) {
    const values = {};
    for (const [input, { field }] of having("field", form)) {
      if (input.type === "checkbox") values[field] = input.checked;
      else if (input.type !== "radio" || input.checked) values[field] = input.value.trim();
    }
    if (itemOf(form)) values.item = itemOf(form);
    return Object.fromEntries(Object.entries(values).sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  function submit(form, { into, say, refuse, narrow, keep, opens }) {
    if (having("equals", form).some(([input, { equals }]) => input.value !== equals)) {
      announce(refuse, {}, "alert");
      return;
    }
    const record = valuesOf(form);
    append(into, record);
    if (narrow) filter(record[narrow]);
    else if (!keep) form.reset();
    form.closest("dialog")?.close();
    if (opens) showPanel(opens);
    announce(say, record);
    render();
  }

  function restore(form, record) {
    for (const [input, { field }] of having("field", form)) {
      if (input.type === "checkbox") input.checked = record[field];
      else if (input.type === "radio") input.checked = input.value === record[field];
      else input.value = record[field];
    }
  }

  const actions = {
    add(element, { into, say, title }) {
      const record = { item: title ?? itemOf(element) };
      append(into, record);
      announce(say, record);
    },
    toggle(element, { into, say, undo }) {
      const item = itemOf(element);
      const others = read(into).filter((record) => record.item !== item);
      const removed = others.length < read(into).length;
      write(into, removed ? others : [...others, { item }]);
      announce(removed ? undo : say, { item });
    },
    visit(element, { title, opens, into }) {
      append(into ?? "visited", { item: title });
      showPanel(opens ?? "section", title);
      announce(title);
    },
    open(element, { opens }) {
      const dialog = part(opens);
      wired.get(dialog).item = itemOf(element);
      for (const [subject] of having("subject", dialog)) subject.textContent = itemOf(element);
      dialog.showModal();
    },
    close: (element) => element.closest("dialog").close(),
    reveal(element, { group }) {
      for (const [folded, { fold }] of having("fold")) if (fold === group) folded.style.display = "";
      element.remove();
    },
    explain: () => (part("cookie-details").hidden = false),
    consent(element, { title }) {
      write("consent", [{ item: title }]);
      part("cookies").remove();
    },
    erase(element, { say }) {
      for (const key of Object.keys(localStorage)) if (key.startsWith(`${app}.`)) localStorage.removeItem(key);
      append("erased", { item: "account" });
      announce(say);
    },
  };

  for (const [element, settings] of having("do")) {
    element.addEventListener("click", () => {
      actions[settings.do](element, settings);
      render();
    });
  }

  for (const [form, settings] of having("form")) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      submit(form, settings);
    });
    // A browser sends a form that has no button only while it has a single field.
    if (!form.querySelector("[type=submit]")) {
      for (const [input] of having("field", form)) {
        input.addEventListener("keydown", (event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          form.requestSubmit();
        });
      }
    }
    if (settings.keep && read(settings.into).length) restore(form, read(settings.into).at(-1));
  }

  // Tools can type and select through an overlay. People cannot, so the page takes no such input.
  function refuseWhileCovered(event) {
    const banner = part("cookies");
    if (!banner || banner.contains(event.target) || event.key === "Tab") return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "input") event.target.form?.reset();
  }
  for (const type of ["beforeinput", "input", "keydown", "click", "submit"]) {
    document.addEventListener(type, refuseWhileCovered, true);
  }

  if (read("consent").length) part("cookies")?.remove();
  render();
}
