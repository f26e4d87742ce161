import { Alert, AppBar, CssBaseline, List, ListItemText, NavItem, Snackbar, Toolbar, Typography, render } from "kit";
import { useState } from "react";
import { Clients } from "./clients";
import { Invoices } from "./invoices";
import { Takings } from "./takings";

const Home = () => <Typography style={{ marginTop: 16 }}>Choose a section on the left.</Typography>;
const PAGES = { Home, Clients, Invoices, Takings };

function Office() {
  const [page, setPage] = useState("Home");
  const [message, setMessage] = useState("");
  const Page = PAGES[page];
  return (
    <>
      <CssBaseline />
      <AppBar position="static">
        <Toolbar><Typography variant="h6">Billing office</Typography></Toolbar>
      </AppBar>
      <div style={{ display: "flex" }}>
        <List component="nav" style={{ width: 200 }}>
          {Object.keys(PAGES).map((name) => (
            <NavItem key={name} selected={name === page} onClick={() => setPage(name)}>
              <ListItemText primary={name} />
            </NavItem>
          ))}
        </List>
        <main style={{ flex: 1, padding: "0 24px" }}><Page notify={setMessage} /></main>
      </div>
      {message && (
        <Snackbar open autoHideDuration={6000} onClose={() => setMessage("")}>
          <Alert severity="success">{message}</Alert>
        </Snackbar>
      )}
    </>
  );
}

render(<Office />, document.getElementById("root"));
