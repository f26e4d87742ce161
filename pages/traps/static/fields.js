// Quirks of the customer form.

// One character short of the address that is typed, so that "flat 12" becomes "flat 1".
const ADDRESS_LENGTH = 23;

const named = (name) => document.querySelector(`[name=${name}]`);
const digitsOf = (text) => text.replace(/\D/g, "");
const asPhone = (digits) => digits.replace(/^(\d{3})(\d{3})(\d+)$/, "($1) $2-$3");

function rewriteOn(type, field, rewrite) {
  field.addEventListener(type, () => (field.value = rewrite(field.value)));
}

export const FIELD_QUIRKS = {
  shortened: () => rewriteOn("blur", named("address"), (value) => value.slice(0, ADDRESS_LENGTH)),

  reformatted: () => rewriteOn("input", named("phone"), (value) => asPhone(digitsOf(value))),

  // An address look-up puts back the phone that is on file, after the phone was typed and read back.
  reverted: () => named("address").addEventListener("input", () => (named("phone").value = "2025550100")),

  // The component hears keys only. A value that is set in one go shows, but is never submitted.
  masked(has) {
    const shown = named("phone");
    const held = Object.assign(document.createElement("input"), { type: "hidden", name: "phone" });
    const length = has("short_mask") ? 9 : 10;
    shown.removeAttribute("name");
    shown.placeholder = `(___) ___-${"_".repeat(length - 6)}`;
    shown.after(held);
    shown.addEventListener("keyup", () => {
      held.value = digitsOf(shown.value).slice(0, length);
      shown.value = asPhone(held.value);
    });
  },

  custom_dropdown() {
    const [box, list] = document.querySelectorAll("#plan, #plans");
    const setOpen = (open) => {
      list.hidden = !open;
      box.ariaExpanded = open;
    };
    box.onclick = () => setOpen(list.hidden);
    list.onclick = ({ target }) => {
      box.textContent = named("plan").value = target.dataset.plan;
      setOpen(false);
    };
  },

  weekdays_only() {
    rewriteOn("change", named("renewal"), (value) => {
      if (!value) return value;
      const day = new Date(value);
      while ([0, 6].includes(day.getUTCDay())) day.setUTCDate(day.getUTCDate() + 1);
      return day.toISOString().slice(0, 10);
    });
  },

  calendar() {
    const [field, calendar] = document.querySelectorAll("#renewal, #calendar");
    Object.assign(field, { readOnly: true, ariaHasPopup: "dialog", onclick: () => (calendar.hidden = false) });
    calendar.onclick = ({ target }) => {
      if (!target.dataset.date) return;
      field.value = target.dataset.date;
      calendar.hidden = true;
    };
  },
};
