async function post(fields) {
  await fetch("/save", { method: "POST", body: new URLSearchParams(fields) });
  document.body.append(Object.assign(document.createElement("p"), { role: "status", textContent: "Saved" }));
}
