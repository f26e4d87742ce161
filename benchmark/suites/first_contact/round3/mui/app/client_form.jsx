import {
  Autocomplete, Button, Dialog, DialogActions, DialogContent, DialogTitle, FormControlLabel, MenuItem, Switch, TextField,
} from "kit";
import { useState } from "react";

const COUNTRIES = ["France", "Iceland", "India", "Indonesia", "Ireland", "Poland", "Portugal"];
const PLANS = ["Basic", "Team", "Team Plus"];
const BLANK = { name: "", email: "", country: null, plan: "Basic", reminders: false };

export function ClientForm({ client: { id, ...known }, onSave, onClose }) {
  const [fields, setFields] = useState({ ...BLANK, ...known });
  const set = (name, value) => setFields((old) => ({ ...old, [name]: value }));
  const bind = (name) => ({
    id: name, value: fields[name], onChange: (event) => set(name, event.target.value), fullWidth: true, margin: "normal",
  });
  function submit(event) {
    event.preventDefault();
    onSave(id, fields);
  }
  return (
    <Dialog open onClose={onClose} fullWidth aria-labelledby="client-title">
      <form onSubmit={submit}>
        <DialogTitle id="client-title">{id ? "Edit client" : "New client"}</DialogTitle>
        <DialogContent>
          <TextField label="Name" required {...bind("name")} />
          <TextField label="Email" type="email" required {...bind("email")} />
          <Autocomplete
            id="country"
            options={COUNTRIES}
            value={fields.country}
            onChange={(event, country) => set("country", country)}
            renderInput={(given) => <TextField {...given} label="Country" margin="normal" />}
          />
          <TextField label="Plan" select {...bind("plan")}>
            {PLANS.map((plan) => <MenuItem key={plan} value={plan}>{plan}</MenuItem>)}
          </TextField>
          <FormControlLabel
            label="Send reminders"
            control={<Switch name="reminders" checked={fields.reminders} onChange={(event, on) => set("reminders", on)} />}
          />
        </DialogContent>
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" color="primary" variant="contained">Save</Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
