import { DataGrid } from "@mui/x-data-grid";
import { createRoot } from "react-dom/client";
import { columnsBy, order, root, rows, titleOf } from "./common.js";

const columns = columnsBy(
  (name) => ({ field: name, headerName: titleOf(name), width: 200 }),
  (_, members) => members,
  { field: "Action", renderCell: ({ row }) => <button onClick={() => order(row)}>Reorder</button> },
);
const groups = Object.entries(design.groups ?? {}).map(([groupId, members]) => ({
  groupId,
  children: members.map((field) => ({ field })),
}));
const initialState = { pagination: { paginationModel: { pageSize: design.paged ?? 100 } } };
root.style.height = "500px";
createRoot(root).render(<DataGrid {...{ rows, columns, initialState }} columnGroupingModel={groups} />);
