import "@vaadin/grid";
import "@vaadin/grid/vaadin-grid-column-group.js";
import { button, columnsBy, isPinned, root, rows, titleOf } from "./common.js";

function make(tag, properties, children = []) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const renderer = (cell, _, { item }) => cell.replaceChildren(button(item));
const columns = columnsBy(
  (path) => make("vaadin-grid-column", { path, header: titleOf(path), width: "200px", frozen: isPinned(path) }),
  (header, members) => make("vaadin-grid-column-group", { header }, members),
  make("vaadin-grid-column", { header: "Action", width: "200px", renderer }),
);
root.append(make("vaadin-grid", { items: rows }, columns));
