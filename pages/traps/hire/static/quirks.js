// Pages that lag behind what they show, and other quirks of the hire shop.
import { has, one, report, t } from "./page.js";

const DEBOUNCE_MS = 700;
const POLL_MS = 400;

// Values that a form sends in place of those in its fields.
export const draft = {};

function debounced(work) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, DEBOUNCE_MS);
  };
}

export function setUpLoans() {
  const rows = [...one("tbody").rows];
  const show = () => one("tbody").replaceChildren(...rows.filter((row) => row.cells[2].textContent.includes(one("#filter").value)));
  async function search() {
    const answer = await fetch(`/api/v1/loans?borrower=${encodeURIComponent(one("#filter").value)}`);
    if (answer.ok) show();
    else report("", t("The search failed, so every loan is shown.", "A busca falhou, e todos os empréstimos são exibidos."));
  }
  one("#filter").oninput = has("debounced_filter") ? debounced(search) : show;
  one("#all").onchange = ({ target }) => {
    for (const box of document.querySelectorAll("tbody input")) box.checked = target.checked;
  };
}

export const QUIRKS = {
  collapsed_menu: () => (one("#more").onclick = () => (one("#places").hidden = !one("#places").hidden)),

  // As a framework does when it takes over a form, this drops what was typed before.
  late_script() {
    one("form").reset();
    one("form").dataset.live = "";
  },

  async late_values() {
    const answer = await fetch("/api/v1/borrowers/58");
    if (!answer.ok) return report("", t("The borrower could not be loaded.", "Não foi possível carregar o cliente."));
    for (const [name, value] of Object.entries(await answer.json())) one("form").elements[name].value = value;
    one("form").dataset.live = "";
  },

  // The town reaches the draft a while after the last key. With `stuck_draft` it never does.
  debounced_draft() {
    draft.town = one("#town").value;
    one("#town").oninput = debounced(() => {
      if (!has("stuck_draft")) draft.town = one("#town").value;
      one("form").dataset.live = "";
    });
  },

  // With `decimal_comma` the field reads "2,400" as two and four tenths.
  formatted_deposit() {
    one("#deposit").onchange = ({ target }) => {
      const amount = Number(target.value.replace(",", has("decimal_comma") ? "." : ""));
      target.value = amount.toLocaleString("en", { minimumFractionDigits: 2 });
    };
  },

  // The editor opens in a dialog, or with `in_place` in the list.
  renaming() {
    one("#rename").onclick = () => {
      const holder = has("in_place") ? one("#tools li") : one("main").appendChild(document.createElement("dialog"));
      holder.replaceChildren(one("#editor").content.cloneNode(true));
      holder.showModal?.();
      holder.onsubmit = () => holder.close?.();
      one("#title").focus();
    };
  },

  polling: () => setInterval(() => fetch("/api/v1/presence", { method: "POST" }), POLL_MS),
};
