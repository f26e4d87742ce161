import { $, on, recordOnSubmit } from "./kit.js";

const PLACES = {
  Canada: { Ontario: ["Ottawa", "Toronto"], Quebec: ["Laval", "Montreal"] },
  Portugal: { Algarve: ["Faro", "Lagos"], Norte: ["Braga", "Porto"] },
};

function offer(selector, names) {
  $(selector).replaceChildren(new Option("Choose…", ""), ...names.map((name) => new Option(name)));
  $(selector).disabled = names.length === 0;
}

function offerRegions() {
  offer("#region", Object.keys(PLACES[$("#country").value] ?? {}));
  offer("#city", []);
}

offerRegions();
on("#country", "change", offerRegions);
on("#region", "change", ({ value }) => offer("#city", PLACES[$("#country").value][value] ?? []));
recordOnSubmit("#pickup", "pickups", "Pickup point saved");
