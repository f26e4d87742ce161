"""A club's list of members, written once with each framework. The server's own log is the judge."""

import shutil
from pathlib import Path

from attrs import asdict, frozen

import anchor

AUTOMATION = Path(__file__).parent / "add-member.toml"
FIRST, SECOND, THIRD = "Nadia Ferro", "Tomas Weil", "Ruth Amadi"


@frozen(kw_only=True)
class Release:
    button: str = "Save"
    operation: str = "create"
    """What the button does: `create` or `remove`."""
    answer: str = "acceptance"
    """Or `refusal`. On a socket also `hang_up` and `silence`, both after the member was stored."""
    hides_refusal: bool = False
    """The page does not show a refusal. Except with htmx, it thanks as usual."""
    script_delay_ms: int | None = 0
    """How late the page's script is served. With None it is a 404."""


class Club:
    def __init__(self, server, context, lock, learned):
        self._server = server
        self._context = context
        self._lock = lock
        self._learned = learned
        self.release()

    def release(self, **changes):
        """Serve another release, with an empty log."""
        self._server.put("/control", json=asdict(Release(**changes)))

    def add(self, framework, name, **options):
        params = {"base": str(self._server.base_url), "framework": framework, "name": name}
        with self._context.new_page() as page:
            return anchor.run(AUTOMATION, page=page, params=params, lock=self._lock, **options)

    def learn(self, framework):
        """Start from the lock of a good first run. That run is made once for each framework."""
        kept = self._learned / f"{framework}.lock.json"
        if kept.exists():
            shutil.copy(kept, self._lock)
            return
        result = self.add(framework, FIRST)
        assert (result.status, self.changes) == ("done", [f"create {FIRST}"]), f"the first run: {result.error}"
        shutil.copy(self._lock, kept)
        self.release()

    @property
    def changes(self):
        """Each write that the server has carried out, such as `create Nadia Ferro`."""
        return self._state()["changes"]

    @property
    def refusals(self):
        return self._state()["refusals"]

    @property
    def query_misses(self):
        """How often a GraphQL request named a persisted query that the server did not know."""
        return self._state()["queryMisses"]

    def _state(self):
        return self._server.get("/control").json()
