"""A lending desk whose wording, ids and requests a test can change."""

import json

import anchor
from tests.engine.office import Site

BOOKS = {"Emma": 101, "Dune": 102, "Ulysses": 103}
SCRIPT = """<p role=status></p><script>
const lend = (path, body) => fetch(path, {method: 'POST', body: JSON.stringify(body),
  headers: {'Content-Type': 'application/json'}})
  .then(answer => document.querySelector('[role=status]').textContent = answer.ok ? 'Done' : 'Went wrong');
</script>"""


def desk(*, reader="Reader", ids="old", save="Save", renew="Renew", books=BOOKS, path="/readers", extra=""):
    rows = "".join(
        f"""<tr><td>{title}</td><td><button class="{ids}-renew" onclick="lend('/renewals', {{id: {key}}})">{renew}
        </button><button onclick="lend('/returns', {{id: {key}}})">Return</button></td></tr>"""
        for title, key in books.items()
    )
    return f"""<h1>Desk</h1>
      <form onsubmit="event.preventDefault(); lend('{path}', Object.fromEntries(new FormData(this)))">
        <label>{reader} <input name=reader></label>
        <label>Branch <select name=branch id={ids}-branch><option value=n>North<option value=s>South</select></label>
        <label><input type=checkbox name=news data-testid={ids}-news> Newsletter</label>
        {f"<button id={ids}-save>{save}</button>" if save else ""} {extra}
      </form><table><tr><th>Title<th></tr>{rows}</table>{SCRIPT}"""


class Library(Site):
    def __init__(self, page, folder):
        super().__init__()
        self.page, self.lock = page, folder / "desk.lock.json"

    def run(self, code, markup=None, *, timeout=5000, **options):
        self.pages["/"] = markup or desk()
        self.writes.clear()
        self.page.set_default_timeout(30_000)
        self.page.goto(self.base)
        self.page.set_default_timeout(timeout)
        with anchor.healing(self.page, lock=self.lock, **options) as self.healed:
            code(self.page)
        return self.healed

    @property
    def stored(self):
        return [(write.path, json.loads(write.body)) for write in self.writes]
