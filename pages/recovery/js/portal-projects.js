import { all, drawList, idOf, store } from "./kit.js";

const owners = { Atlas: "Ivo Marsh", Beacon: "Lena Ortiz", Cinder: "Sam Adeyemi", ...store.read("owners", {}) };

drawList("tbody", "#project", Object.entries(owners).map(([id, owner]) => ({ id, owner })));
for (const link of all("tbody a")) link.href = `portal-project.html?project=${idOf(link)}`;
