// The scene's settings, and the page's two message lines.

export const { via, quirks } = JSON.parse(document.querySelector("#settings").textContent);
export const has = (quirk) => quirks.includes(quirk);
export const t = (english, portuguese) => (document.documentElement.lang === "en" ? english : portuguese);
export const one = (css) => document.querySelector(css);

export function report(status, problem = "") {
  one("#status").textContent = status;
  one("#problem").textContent = problem;
}
