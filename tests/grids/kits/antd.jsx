import Table from "antd/es/table";
import { createRoot } from "react-dom/client";
import { columnsBy, isPinned, names, order, root, rows, titleOf } from "./common.js";

const columns = columnsBy(
  (name) => ({ dataIndex: name, title: titleOf(name), width: 200, fixed: isPinned(name) && "left" }),
  (title, children) => ({ title, children }),
  { title: "Action", width: 200, render: (_, row) => <button onClick={() => order(row)}>Reorder</button> },
);
const scroll = { x: 200 * (names.length + !!design.action), y: 400 };
const pagination = !!design.paged && { pageSize: design.paged };
createRoot(root).render(
  <Table virtual={!design.paged} rowKey="id" dataSource={rows} {...{ columns, scroll, pagination }} />,
);
