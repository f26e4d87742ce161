// Submits the hire shop's forms, and switches on the scene's quirks.
import { has, one, quirks, report, via } from "./page.js";
import { QUIRKS, draft, setUpLoans } from "./quirks.js";
import { TRANSPORTS, openSocket, rest } from "./transports.js";

function fieldsOf(form) {
  const data = new FormData(form);
  const fields = { ...Object.fromEntries(data), ...draft };
  if (data.has("loans")) fields.loans = data.getAll("loans").map(Number);
  if (has("client_id")) fields.id = has("reused_id") ? one("#tools li").dataset.id : crypto.randomUUID();
  return fields;
}

function isAgreed() {
  const dialog = one("dialog");
  dialog.showModal();
  return new Promise((resolve) => {
    for (const button of dialog.querySelectorAll("button")) {
      button.onclick = () => {
        dialog.close();
        resolve(button.id === "agree");
      };
    }
  });
}

async function submit(event) {
  event.preventDefault();
  const form = event.target;
  if (has("asks") && !(await isAgreed())) return;
  report("");
  const write = { ...form.dataset, fields: fieldsOf(form) };
  if (has("looks_up_first")) await rest({ ...write, resource: "tools/search" });
  if (has("orders_first")) await rest({ ...write, resource: "purchases" });
  const { stored, problem } = await TRANSPORTS[via](write);
  if (!stored && !has("optimistic")) return report("", problem);
  report(write.thanks.replace("{name}", write.fields.name));
  if (one("#tools")) form.reset();
  if (stored) one("#tools")?.append(Object.assign(document.createElement("li"), { textContent: write.fields.name }));
  if (stored && has("broken_side_panel")) fetch("/api/v1/totals");
}

if (via in TRANSPORTS) document.addEventListener("submit", submit);
if (via === "socket") openSocket(() => (one("#save").disabled = false));
if (one("#filter")) setUpLoans();
for (const quirk of quirks) QUIRKS[quirk]?.();
