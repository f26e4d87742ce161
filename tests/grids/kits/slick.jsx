import { SlickGrid } from "slickgrid";
import "slickgrid/dist/styles/css/slick-alpine-theme.css";
import { button, columnsBy, root, rows, titleOf } from "./common.js";

const columns = columnsBy((name) => ({ id: name, field: name, name: titleOf(name), width: 200 }), null, {
  id: "action",
  name: "Action",
  width: 200,
  formatter: (...given) => button(given[4]),
});
root.style.height = "400px";
root.className = "slick-container";
new SlickGrid(root, rows, columns, { enableColumnReorder: false, frozenColumn: design.pinned ? 0 : -1 });
