// The page that the tRPC, Apollo and Socket.IO clients share. `write` rejects when the server refuses.

export async function showForm({ list, write }) {
  const app = document.querySelector("#app");
  const members = await list();
  app.innerHTML = `<form><label>Name <input name="member"></label> <button>${release.button}</button></form>
<p role="status"></p><p role="alert"></p><ul></ul>`;
  const [form, status, alert, shown] = app.children;
  const draw = (names) =>
    shown.replaceChildren(...names.map((name) => Object.assign(document.createElement("li"), { textContent: name })));
  draw(members);

  form.onsubmit = async (event) => {
    event.preventDefault();
    status.textContent = alert.textContent = "";
    try {
      await write(release.operation, form.member.value);
    } catch (error) {
      if (!release.hides_refusal) return (alert.textContent = error.message);
    }
    form.reset();
    status.textContent = "The list was updated";
    draw(await list());
  };
}
