import { $, drawList, fromTemplate, idOf, on, onSubmit, store } from "./kit.js";

const tasks = [{ id: "Water the plants", done: false }, { id: "Return library books", done: false }];
const taskOf = (element) => tasks.find(({ id }) => id === idOf(element));

function save() {
  store.write("tasks", tasks);
  $("#left").textContent = `${tasks.filter(({ done }) => !done).length} left to do`;
}

onSubmit("#new", ({ title }, form) => {
  tasks.push({ id: title, done: false });
  $("#tasks").append(fromTemplate("#task", { id: title }));
  form.reset();
  save();
});
on("#tasks input", "change", (box) => {
  taskOf(box).done = box.checked;
  save();
});
on(".remove", "click", (button) => {
  tasks.splice(tasks.indexOf(taskOf(button)), 1);
  button.closest("li").remove();
  save();
});
drawList("#tasks", "#task", tasks);
save();
