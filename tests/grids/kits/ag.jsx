import { AllCommunityModule, ModuleRegistry, createGrid } from "ag-grid-community";
import { button, columnsBy, isPinned, load, root, rows, titleOf } from "./common.js";

ModuleRegistry.registerModules([AllCommunityModule]);
root.style.height = "400px";
const getRows = async (asked) => asked.successCallback(await load(asked.startRow, asked.endRow), rows.length);
createGrid(root, {
  columnDefs: columnsBy(
    (name) => ({ field: name, headerName: titleOf(name), pinned: isPinned(name) ? "left" : null }),
    (headerName, children) => ({ headerName, children }),
    { headerName: "Action", cellRenderer: ({ data }) => button(data) },
  ),
  ...(design.remote ? { rowModelType: "infinite", cacheBlockSize: 25, datasource: { getRows } } : { rowData: rows }),
  ...(design.paged && { pagination: true, paginationPageSize: design.paged, paginationPageSizeSelector: false }),
});
