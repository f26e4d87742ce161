import { useState } from "react";
import { createRoot } from "react-dom/client";
import InfiniteScroll from "react-infinite-scroll-component";
import { TableVirtuoso, Virtuoso } from "react-virtuoso";
import { FixedSizeList } from "react-window";
import { load, names, root, rows } from "./common.js";

const card = (row, style) => (
  <div className="card" key={row.Part} style={{ height: 60, ...style }}>
    <b>{row.Part}</b> <span>{row["Week 1"]}</span>
  </div>
);

// It waits `design.pause` milliseconds before it asks for more.
function useLoaded() {
  const [loaded, setLoaded] = useState(rows.slice(0, 20));
  const add = async () => setLoaded([...loaded, ...(await load(loaded.length, loaded.length + 20))]);
  return [loaded, () => loaded.length < rows.length && setTimeout(add, design.pause ?? 0)];
}

const LISTS = {
  window: () => (
    <FixedSizeList height={400} itemCount={rows.length} itemSize={60}>
      {({ index, style }) => card(rows[index], style)}
    </FixedSizeList>
  ),
  virtuoso() {
    const [loaded, more] = useLoaded();
    return <Virtuoso style={{ height: 400 }} data={loaded} endReached={more} itemContent={(_, row) => card(row)} />;
  },
  endless() {
    const [loaded, more] = useLoaded();
    return (
      <InfiniteScroll
        dataLength={loaded.length}
        next={more}
        hasMore={loaded.length < rows.length}
        loader={<p>Loading…</p>}
      >
        {loaded.map((row) => card(row))}
      </InfiniteScroll>
    );
  },
  table: () => (
    <TableVirtuoso
      useWindowScroll
      data={rows}
      fixedHeaderContent={() => (
        <tr>
          {names.map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      )}
      itemContent={(_, row) => names.map((name) => <td key={name}>{row[name]}</td>)}
    />
  ),
};
const List = LISTS[design.list];
createRoot(root).render(<List />);
