// What the products share. Their records live in localStorage, which is what the checks read.

export const $ = (selector) => document.querySelector(selector);
export const all = (selector) => [...document.querySelectorAll(selector)];
export const idOf = (element) => element.closest("[data-id]").dataset.id;

export const store = {
  read: (key, fallback) => JSON.parse(localStorage.getItem(key)) ?? fallback,
  write: (key, value) => localStorage.setItem(key, JSON.stringify(value)),
  add: (key, record) => store.write(key, [...store.read(key, []), record]),
};

export function say(text) {
  $("#status").textContent = text;
}

export function swap(shown, hidden) {
  $(shown).hidden = true;
  $(hidden).hidden = false;
}

// Listens on the document, so that it also serves elements which are drawn later.
export function on(selector, type, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest(selector);
    if (element) handle(element, event);
  });
}

export function once(selector, type, handle) {
  $(selector).addEventListener(type, handle, { once: true });
}

export function onSubmit(selector, handle) {
  on(selector, "submit", (form, event) => {
    event.preventDefault();
    handle(Object.fromEntries(new FormData(form)), form);
  });
}

export function recordOnSubmit(selector, key, message) {
  onSubmit(selector, (values) => {
    store.add(key, values);
    say(message);
  });
}

// Shows each field's message, if it has one, and tells whether any had.
export function showErrors(form, messages) {
  all(".error").forEach((error) => error.remove());
  for (const [name, message] of Object.entries(messages)) {
    const field = form.elements[name];
    field.ariaInvalid = Boolean(message);
    if (!message) continue;
    const error = Object.assign(document.createElement("p"), { className: "error", role: "alert" });
    error.textContent = message;
    (field.closest("label") ?? field).after(error);
  }
  return Object.values(messages).some(Boolean);
}

export function fromTemplate(template, record = {}) {
  const element = $(template).content.firstElementChild.cloneNode(true);
  if (record.id) element.dataset.id = record.id;
  for (const slot of element.querySelectorAll("[data-field]")) slot.textContent = record[slot.dataset.field];
  return element;
}

export function drawList(container, template, records) {
  $(container).replaceChildren(...records.map((record) => fromTemplate(template, record)));
}

// A new node, as a framework would render it: nothing that held the old one can follow.
export function replaceButton(selector, id, textContent) {
  const button = Object.assign(document.createElement("button"), { id, textContent });
  $(selector).replaceWith(button);
  return button;
}

export function showOverlay(template) {
  const overlay = fromTemplate(template);
  for (const button of overlay.querySelectorAll("[data-dismisses]")) button.onclick = () => overlay.remove();
  document.body.append(overlay);
}
