import { $, on, say, store } from "./kit.js";

const { project, milestone } = Object.fromEntries(new URLSearchParams(location.search));

$("h1").textContent = `${milestone} of ${project}`;
on("#follow", "click", () => {
  store.add("followed", { project, milestone });
  say("You are following this milestone");
});
