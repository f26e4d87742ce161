// Lists a frame's shown controls and text for a model. Returns { nodes, controls, text }.
() => {
  const CONTROLS =
    "a[href], button, input:not([type=hidden]), select, textarea, summary, [contenteditable=true], [onclick], " +
    ["button", "link", "tab", "menuitem", "option", "checkbox", "radio", "switch", "combobox", "textbox"]
      .map((role) => `[role=${role}]`)
      .join(", ");
  const ITEMS = "tr, li, article, fieldset, form, section, dialog, [role=row], [role=dialog]";
  const NAME_LENGTH = 60;

  const tidy = (text) => (text || "").replace(/\s+/g, " ").trim().slice(0, NAME_LENGTH);
  const shown = (node) => node.checkVisibility({ visibilityProperty: true }) && node.getClientRects().length > 0;
  const points = (node) => Boolean(node) && getComputedStyle(node).cursor === "pointer";
  const looksClickable = (node) =>
    points(node) && !points(node.parentElement) && !node.matches("label") && !node.querySelector(CONTROLS);

  function* everything(root) {
    for (const node of root.querySelectorAll("*")) {
      yield node;
      if (node.shadowRoot) yield* everything(node.shadowRoot);
    }
  }

  function kindOf(node) {
    if (node.matches("select")) return "select";
    if (node.matches("input[type=checkbox], input[type=radio], input[type=file]")) return node.type;
    if (node.matches("input[type=submit], input[type=button], input[type=reset], input[type=image]")) return "button";
    if (node.matches("input, textarea, [contenteditable=true]")) return "field";
    return node.getAttribute("role") || (node.matches("a") ? "link" : "button");
  }

  function labelText(label) {
    const copy = label.cloneNode(true);
    copy.querySelectorAll("select, textarea").forEach((inner) => inner.remove());
    return copy.textContent;
  }

  function nameOf(node, kind) {
    const labelledBy = (node.getAttribute("aria-labelledby") || "").split(" ");
    const holdsValue = kind === "field" || kind === "select";
    const clues = [
      labelledBy.map((id) => node.getRootNode().getElementById(id)?.textContent).join(" "),
      node.getAttribute("aria-label"),
      [...(node.labels || [])].map(labelText).join(" "),
      holdsValue ? node.getAttribute("placeholder") : node.innerText,
      kind === "button" ? node.value : "",
      node.getAttribute("title"),
      node.querySelector("img[alt]")?.alt,
      holdsValue ? node.previousElementSibling?.innerText : node.getAttribute("href"),
      node.getAttribute("name"),
      node.id,
    ];
    return clues.map(tidy).find(Boolean) || "";
  }

  // The first line of the largest part of the page that holds this control and none of its namesakes.
  function itemOf(node, namesakes) {
    let item = node;
    while (item.parentElement && !namesakes.some((other) => item.parentElement.contains(other))) {
      item = item.parentElement;
      if (item.matches(ITEMS)) break;
    }
    const heading = item.querySelector("h1, h2, h3, h4, h5, h6, legend");
    return item === node ? "" : tidy((heading || item).innerText);
  }

  function stateOf(node, kind) {
    if (kind === "select") return [...node.selectedOptions].map((option) => tidy(option.label)).join(", ");
    if (kind === "field") return node.type === "password" ? "*".repeat(node.value.length) : tidy(node.value ?? node.innerText);
    return node.checked || node.getAttribute("aria-checked") === "true" ? "checked" : "";
  }

  const nodes = [...everything(document)].filter(
    (node) => (node.matches(CONTROLS) || looksClickable(node)) && shown(node),
  );
  const titles = nodes.map((node) => `${kindOf(node)} ${nameOf(node, kindOf(node))}`.trim());
  const controls = nodes.map((node, index) => {
    const kind = kindOf(node);
    const namesakes = nodes.filter((other, at) => other !== node && titles[at] === titles[index]);
    const item = namesakes.length ? itemOf(node, namesakes) : "";
    return {
      kind,
      title: item ? `${titles[index]} (${item})` : titles[index],
      options: kind === "select" ? [...node.options].map((option) => tidy(option.label)) : [],
      state: stateOf(node, kind),
    };
  });
  return { nodes, controls, text: document.body?.innerText || "" };
}
