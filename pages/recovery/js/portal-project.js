import { $, all, idOf, onSubmit, say, store } from "./kit.js";

const project = new URLSearchParams(location.search).get("project");

$("h1").textContent = `Project ${project}`;
for (const link of all(".rows a")) {
  link.href = `portal-milestone.html?${new URLSearchParams({ project, milestone: idOf(link) })}`;
}
onSubmit("#ownership", ({ owner }) => {
  store.write("owners", { ...store.read("owners", {}), [project]: owner });
  say("Owner assigned");
});
