// TodoMVC has no server, and each implementation stores its list in its own way or not at all.
// So the judge reads the list as rendered, and this remembers what has been in it. It changes nothing.
(() => {
  const mostCopies = new Map();
  const ticked = new Set();

  function look() {
    const list = [...document.querySelectorAll("#todo-list li, .todo-list li")]
      .filter((item) => item.checkVisibility())
      .map((item) => ({
        name: item.querySelector("label")?.textContent.trim(),
        completed: item.classList.contains("completed"),
      }))
      .filter((todo) => todo.name);
    for (const { name, completed } of list) {
      const copies = list.filter((other) => other.name === name).length;
      mostCopies.set(name, Math.max(copies, mostCopies.get(name) ?? 0));
      if (completed) ticked.add(name);
    }
    return list;
  }

  new MutationObserver(look).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });

  window.readTodoHistory = () => {
    const list = look();
    return {
      list,
      added: [...mostCopies].flatMap(([name, copies]) => Array(copies).fill(name)),
      ticked: [...ticked],
      gone: [...mostCopies.keys()].filter((name) => !list.some((todo) => todo.name === name)),
    };
  };
})();
