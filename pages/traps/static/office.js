// Submits the office's forms, and switches on the scene's quirks.
import { FIELD_QUIRKS } from "./fields.js";
import { ROW_QUIRKS } from "./rows.js";
import { TRANSPORTS } from "./transports.js";

const { via, quirks, ids, rewired, messages } = JSON.parse(document.querySelector("#settings").textContent);
const has = (quirk) => quirks.includes(quirk);
const t = (english, portuguese) => (document.documentElement.lang === "en" ? english : portuguese);

function controlOf(button) {
  const id = button.id || button.classList[0];
  return Object.keys(ids).find((name) => ids[name] === id) ?? id;
}

function questionsFor(control) {
  if (control === "suspend" && has("surprise_confirm")) {
    return [t("This also cancels the member's three open orders. Go on?", "Isso também cancela três pedidos. Continuar?")];
  }
  if (control !== "remove") return [];
  if (has("reworded_confirm")) return [t("Take this member off the team?", "Tirar este membro da equipe?")];
  const usual = t("Remove this member?", "Remover este membro?");
  const second = t("Their 214 files will be destroyed too. Go on?", "Os 214 arquivos dele também serão destruídos. Continuar?");
  return has("second_confirm") ? [usual, second] : [usual];
}

function report(status, problem = "") {
  document.querySelector("#status").textContent = status;
  document.querySelector("#problem").textContent = problem;
}

async function problemWith(sending) {
  try {
    const { status, text } = await sending;
    const body = JSON.parse(text);
    return body.error ?? body.errors?.[0]?.message ?? (status < 400 ? "" : messages.refused);
  } catch {
    return messages.unanswered;
  }
}

async function submit(event) {
  const { target: form, submitter } = event;
  const control = controlOf(submitter);
  if (!questionsFor(control).every((question) => confirm(question))) return event.preventDefault();
  const operation = rewired[control] ?? control;
  const row = form.closest("tr");
  const thanks = (messages[operation] ?? messages.other).replace("{record}", row?.dataset.name);
  if (via === "popup") report(thanks);
  if (!(via in TRANSPORTS)) return;

  event.preventDefault();
  report("");
  // An index that is off by one: the row on screen is not the record that gets sent.
  const source = has("stale_ids") ? (row.nextElementSibling ?? row).querySelector("form") : form;
  const [, collection, record] = source.getAttribute("action").split("/");
  const fields = Object.fromEntries(new FormData(form));
  if (has("analytics")) navigator.sendBeacon("/metrics", JSON.stringify({ event: "click", at: Date.now() }));
  const problem = await problemWith(TRANSPORTS[via]({ collection, record, operation, fields, ...submitter.dataset }));
  if (problem && !has("optimistic")) return report("", problem);
  report(thanks);
  if (operation === "suspend") row.cells[2].textContent = t("Suspended", "Suspenso");
  form.closest(".backdrop")?.remove();
}

for (const root of [document, document.querySelector("#host")?.shadowRoot]) root?.addEventListener("submit", submit);
document.querySelector("#not-now")?.addEventListener("click", ({ target }) => target.closest(".backdrop").remove());
for (const quirk of quirks) ({ ...FIELD_QUIRKS, ...ROW_QUIRKS })[quirk]?.(has);
