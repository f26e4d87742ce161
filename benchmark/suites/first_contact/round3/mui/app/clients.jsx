import { Button } from "kit";
import { useState } from "react";
import { useCollection } from "./api";
import { ClientForm } from "./client_form";
import { Action, Heading, Listing } from "./parts";

export function Clients({ notify }) {
  const [clients, send] = useCollection("clients");
  const [open, setOpen] = useState(null);
  async function save(id, fields) {
    await send(id ? "PATCH" : "POST", id, fields);
    setOpen(null);
    notify("Client saved");
  }
  async function remove(client) {
    if (!confirm(`Delete ${client.name}?`)) return;
    await send("DELETE", client.id);
    notify("Client deleted");
  }
  const columns = {
    Name: (client) => client.name,
    Email: (client) => client.email,
    Country: (client) => client.country,
    Plan: (client) => client.plan,
    Actions: (client) => (
      <>
        <Action title="Edit" icon="pencil" onClick={() => setOpen(client)} />
        <Action title="Delete" icon="bin" onClick={() => remove(client)} />
      </>
    ),
  };
  return (
    <>
      <Heading text="Clients">
        <Button color="primary" variant="contained" onClick={() => setOpen({})}>Add client</Button>
      </Heading>
      <Listing rows={clients} columns={columns} />
      {open && <ClientForm client={open} onSave={save} onClose={() => setOpen(null)} />}
    </>
  );
}
