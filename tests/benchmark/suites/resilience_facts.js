// What a level may have changed about a control, read from the live page and not from the generator.
(element) => {
  const words = (node) =>
    (node.labels?.[0] ?? node).textContent.trim() || node.getAttribute("placeholder") || node.getAttribute("href");
  const path = [];
  for (let node = element; node.parentElement; node = node.parentElement) {
    path.push(`${node.localName}:${[...node.parentElement.children].indexOf(node)}`);
  }
  let unit = element.matches("input, select, textarea") ? element.parentElement : element;
  const alone = (node) => node.parentElement.children.length === 1 && getComputedStyle(node.parentElement).display === "contents";
  while (alone(unit)) unit = unit.parentElement;
  const beside = [unit.previousElementSibling, unit.nextElementSibling].filter(Boolean).flatMap((node) => {
    const twin = node.localName === element.localName && !node.querySelector("div") ? node : node.querySelector(element.localName);
    return twin ? [words(twin)] : [];
  });
  return {
    names: [element.id, element.getAttribute("name"), element.dataset.testid, ...element.classList].filter(Boolean),
    words: words(element),
    path: path.join(" "),
    beside,
  };
}
