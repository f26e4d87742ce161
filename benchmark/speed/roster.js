document.forms[0].addEventListener("submit", async (event) => {
  event.preventDefault();
  const answer = await fetch("/suspensions", { method: "POST", body: new URLSearchParams(new FormData(event.target)) });
  if (answer.ok) document.querySelector("[role=status]").textContent = "The member was suspended";
});
