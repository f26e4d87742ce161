from importlib.metadata import EntryPoint

import pytest

import anchor
from anchor.core.registry import registry_of

HEAD = "import anchor\nclass Idle:\n    name = 'idle'\n    def execute(self, brief, page): ...\n"
SCRIPT = EntryPoint("script", "anchor_executors.script", "anchor")


@pytest.fixture
def load(tmp_path, monkeypatch):
    def load(source, attribute=""):
        (tmp_path / f"{tmp_path.name}.py").write_text(HEAD + source)
        monkeypatch.syspath_prepend(tmp_path)
        return registry_of([EntryPoint("theirs", tmp_path.name + attribute, "anchor"), SCRIPT])

    return load


def test_the_baselines_are_found_through_entry_points():
    assert {"script", "locator", "scrapling"} <= set(anchor.load_executors().executors)


@pytest.mark.parametrize("attribute", [":Plugin", ":plugin"])
def test_an_entry_point_may_name_an_object(load, attribute):
    source = "class Plugin:\n    @anchor.hookimpl\n    def anchor_executors(self): return [Idle()]\nplugin = Plugin()"
    assert set(load(source, attribute).executors) == {"idle", "script"}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import not_installed", "not_installed"),
        ("raise SystemExit(3)", "SystemExit"),
        ("@anchor.hookimpl\ndef anchor_executor(): return []", "unknown hook 'anchor_executor'"),
        ("def anchor_executors(): return [Idle()]", "@anchor.hookimpl"),
        ("@anchor.hookimpl\ndef anchor_executors(): return 1 / 0", "ZeroDivisionError"),
        ("@anchor.hookimpl\ndef anchor_executors(): return [Idle]", "must be an object"),
        ("Idle.name = 'script'\n@anchor.hookimpl\ndef anchor_executors(): return [Idle()]", "already taken"),
    ],
)
def test_a_broken_plugin_is_named_and_the_rest_work(load, source, cause):
    registry = load(source)
    assert type(registry.get("script")).__module__ == "anchor_executors.script"
    assert "'theirs'" in registry.problems["theirs"]
    assert cause in registry.problems["theirs"]
