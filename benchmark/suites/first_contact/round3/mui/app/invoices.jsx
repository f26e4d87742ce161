import { Chip, Menu, MenuItem } from "kit";
import { useState } from "react";
import { useCollection } from "./api";
import { Action, Heading, Listing } from "./parts";

export function Invoices({ notify }) {
  const [invoices, send] = useCollection("invoices");
  const [menu, setMenu] = useState(null);
  async function mark(status) {
    if (!menu) return;
    setMenu(null);
    await send("PATCH", menu.id, { status });
    notify("Invoice updated");
  }
  const columns = {
    Number: (invoice) => invoice.name,
    Client: (invoice) => invoice.client,
    Amount: (invoice) => invoice.amount,
    Status: (invoice) => <Chip size="small" label={invoice.status} />,
    Actions: ({ id }) => <Action title="More" icon="dots" onClick={(event) => setMenu({ id, at: event.currentTarget })} />,
  };
  return (
    <>
      <Heading text="Invoices" />
      <Listing rows={invoices} columns={columns} />
      <Menu open={Boolean(menu)} anchorEl={menu?.at} onClose={() => setMenu(null)}>
        <MenuItem onClick={() => mark("Paid")}>Mark as paid</MenuItem>
        <MenuItem onClick={() => mark("Open")}>Mark as open</MenuItem>
        <MenuItem onClick={() => mark("Void")}>Void</MenuItem>
      </Menu>
    </>
  );
}
