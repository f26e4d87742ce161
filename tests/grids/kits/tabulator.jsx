import { TabulatorFull } from "tabulator-tables";
import "tabulator-tables/dist/css/tabulator.min.css";
import { button, columnsBy, isPinned, root, rows, titleOf } from "./common.js";

new TabulatorFull(root, {
  height: 400,
  data: rows,
  // It cannot virtualise columns that are grouped or frozen.
  renderHorizontal: design.groups || design.pinned ? "basic" : "virtual",
  columns: columnsBy(
    (name) => ({ field: name, title: titleOf(name), width: 200, frozen: isPinned(name) }),
    (title, columns) => ({ title, columns }),
    { title: "Action", width: 200, formatter: (cell) => button(cell.getData()) },
  ),
});
