import { Button, Card, CardContent, Tab, Tabs, TextField, Typography } from "kit";
import { useState } from "react";
import { useCollection } from "./api";
import { Heading } from "./parts";

const Figure = ({ label, value }) => (
  <Card style={{ minWidth: 200 }}>
    <CardContent>
      <Typography color="textSecondary">{label}</Typography>
      <Typography variant="h4">{value}</Typography>
    </CardContent>
  </Card>
);

export function Takings({ notify }) {
  const [branches] = useCollection("branches");
  const [, send] = useCollection("deposits");
  const [tab, setTab] = useState(0);
  const [amount, setAmount] = useState("");
  const branch = branches[tab];
  async function deposit(event) {
    event.preventDefault();
    await send("POST", null, { name: branch.name, amount: Number(amount).toFixed(2) });
    setAmount("");
    notify("Deposit recorded");
  }
  if (!branch) return null;
  return (
    <>
      <Heading text="Takings" />
      <Tabs value={tab} onChange={(event, chosen) => setTab(chosen)}>
        {branches.map(({ id, name }) => <Tab key={id} label={name} />)}
      </Tabs>
      <div style={{ display: "flex", gap: 16, margin: "24px 0" }}>
        <Figure label="Card payments" value={branch.card} />
        <Figure label="Cash in till" value={branch.cash} />
      </div>
      <form onSubmit={deposit} style={{ display: "flex", gap: 16, alignItems: "center" }}>
        <TextField id="amount" label="Amount" required value={amount} onChange={(event) => setAmount(event.target.value)} />
        <Button type="submit" color="primary" variant="contained">Record deposit</Button>
      </form>
    </>
  );
}
