import DataTable from "datatables.net-dt";
import "datatables.net-dt/css/dataTables.dataTables.css";
import "datatables.net-scroller-dt";
import "datatables.net-scroller-dt/css/scroller.dataTables.css";
import { button, columnsBy, root, rows, titleOf } from "./common.js";

root.innerHTML = "<table class=nowrap></table>";
new DataTable(root.firstChild, {
  data: rows,
  order: [],
  scrollX: true,
  ...(design.paged ? { pageLength: design.paged } : { scrollY: 300, scroller: { displayBuffer: 3 } }),
  columns: columnsBy((name) => ({ data: name, title: titleOf(name), width: "200px" }), null, {
    title: "Action",
    data: null,
    render: (_, kind, row) => (kind === "display" ? button(row) : ""),
  }),
});
