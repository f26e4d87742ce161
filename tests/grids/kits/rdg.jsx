import DataGrid from "react-data-grid";
import "react-data-grid/lib/styles.css";
import { createRoot } from "react-dom/client";
import { columnsBy, isPinned, order, root, rows, titleOf } from "./common.js";

const columns = columnsBy(
  (key) => ({ key, name: titleOf(key), width: 200, frozen: isPinned(key) }),
  (name, children) => ({ name, children }),
  {
    key: "action",
    name: "Action",
    width: 200,
    renderCell: ({ row }) => <button onClick={() => order(row)}>Reorder</button>,
  },
);
createRoot(root).render(<DataGrid {...{ rows, columns }} />);
