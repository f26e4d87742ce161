// Drawn by the server first. Until it is hydrated, the button only reloads the page.
import { useState } from "react";

export function Members({ release, initial }) {
  const [members, setMembers] = useState(initial);
  const [name, setName] = useState("");
  const [message, setMessage] = useState({});

  async function submit(event) {
    event.preventDefault();
    const answer = await fetch("/api/members", {
      method: release.operation === "remove" ? "DELETE" : "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ name }),
    });
    const { error } = await answer.json();
    if (error && !release.hides_refusal) return setMessage({ error });
    setMembers(release.operation === "remove" ? members.filter((each) => each !== name) : [...members, name]);
    setName("");
    setMessage({ thanks: "The list was updated" });
  }

  return (
    <>
      <form onSubmit={submit}>
        <label>
          Name <input name="member" value={name} onChange={(event) => setName(event.target.value)} />
        </label>{" "}
        <button>{release.button}</button>
      </form>
      <p role="status">{message.thanks}</p>
      <p role="alert">{message.error}</p>
      <ul>
        {members.map((member) => (
          <li key={member}>{member}</li>
        ))}
      </ul>
    </>
  );
}
