import { Column } from "primereact/column";
import { DataTable } from "primereact/datatable";
import { createRoot } from "react-dom/client";
import { columnsBy, isPinned, order, root, rows, titleOf } from "./common.js";

const style = { minWidth: 200, height: 40, background: "white" };
const columns = columnsBy(
  (name) => <Column key={name} field={name} header={titleOf(name)} frozen={isPinned(name)} style={style} />,
  null,
  <Column key="action" header="Action" body={(row) => <button onClick={() => order(row)}>Reorder</button>} />,
);
const mode = design.paged ? { paginator: true, rows: design.paged } : { virtualScrollerOptions: { itemSize: 42 } };
createRoot(root).render(
  <DataTable value={rows} scrollable scrollHeight="400px" {...mode}>
    {columns}
  </DataTable>,
);
