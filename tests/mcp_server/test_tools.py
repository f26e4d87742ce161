"""`anchor mcp` as a process, called by the official client."""

import json
from pathlib import Path

import pytest

import anchor
from anchor.cli import main
from tests.mcp_server.library import PASSWORD, connect, serve_library


@pytest.fixture(scope="module")
def other():
    with serve_library() as site:
        yield site


@pytest.fixture(scope="module")
def running(other, tmp_path_factory):
    with serve_library(other.url) as site, connect(tmp_path_factory.mktemp("agent")) as agent:
        # A mistyped first address must not bind the server to it.
        assert agent.look("localhost/books")["code"] == "out_of_bounds"
        agent.look(site.url)
        yield site, agent


@pytest.fixture
def site(running):
    site = running[0]
    site.writes.clear()
    site.deed, site.note_label = "loans", "Note"
    return site


@pytest.fixture
def agent(running):
    return running[1]


def begin(agent, url):
    return agent.look(url, restart=True)


def test_look_gives_what_a_step_needs_to_name_a_control(agent, site):
    assert [tool.name for tool in agent.tools] == ["look", "do", "save", "run"]
    desk = begin(agent, f"{site.url}/desk")
    by_name = {each["name"]: each for each in desk["controls"]}
    assert (by_name["Open"]["checked"], by_name["Branch"]["options"]) == (True, ["North", "South"])
    assert (by_name["Branch"]["value"], desk["text"].splitlines()[0], desk["secrets"]) == (
        "North",
        "Desk",
        ["password"],
    )
    in_a_row = agent.look(site.url, within="Paper Moons")["controls"]
    assert [each["name"] for each in in_a_row] == ["Paper Moons", "Lend Paper Moons"]
    assert in_a_row[0]["row"].startswith("Paper Moons")


def test_saved_steps_replay_for_another_record_on_a_changed_page(agent, site):
    begin(agent, site.url)
    assert agent.do("click", "Winter Tides")["status"] == "done"
    assert agent.do("click", "Burn")["code"] == "target_not_found"
    agent.do("fill", "Note", "Spine {{torn}}")
    done = agent.do("click", "Save", expect="Spine {{torn}}")
    assert (done["stored"], [each["path"] for each in done["writes"]]) == ("yes", ["/books/4101/notes"])
    assert "'shelf'" in agent.save("note.toml", params={"shelf": "B12"})["error"]
    saved = agent.save("note.toml", params={"title": "Winter Tides", "note": "Spine {torn}"})
    assert (saved["steps"], saved["params"], saved["warnings"]) == (3, ["title", "note"], [])
    files = "".join(path.read_text() for path in agent.folder.glob("note.*"))
    assert not any(data in files for data in ("Winter", "Spine"))
    site.note_label = "Your note"
    result = agent.run("note.toml", title="Paper Moons", note="Signed")
    assert (result["error"], result["model_calls"]) == (None, 0)
    assert site.writes[1:] == [("/books/4103/notes", {"note": "Signed"})]


def test_the_saved_lock_is_the_one_that_a_run_learns_and_guards_the_first_replay(agent, site):
    begin(agent, site.url)
    agent.do("click", "Lend Winter Tides")
    agent.save("lend.toml", params={"title": "Winter Tides"})
    lock = agent.folder / "lend.lock.json"
    saved = json.loads(lock.read_text())
    site.deed = "delete"
    assert (agent.run("lend.toml", title="Paper Moons")["stored"], len(site.writes)) == ("no", 1)
    lock.unlink()
    site.deed = "loans"
    assert agent.run("lend.toml", title="Winter Tides")["status"] == "done"
    assert json.loads(lock.read_text()) == saved


def test_so_is_the_lock_of_a_form_whose_value_became_a_parameter(agent, site):
    begin(agent, f"{site.url}/books/4102")
    agent.do("fill", "Note", "Signed")
    agent.do("click", "Save")
    lock = Path(agent.save("sign.toml", params={"note": "Signed"})["lock"])
    saved = json.loads(lock.read_text())
    lock.unlink()
    assert agent.run("sign.toml", note="Signed")["status"] == "done"
    assert json.loads(lock.read_text()) == saved


def test_a_step_that_wrote_and_was_not_done_is_named_when_saving(agent, site):
    begin(agent, f"{site.url}/books/4101")
    agent.do("fill", "Note", "Damp")
    missed = agent.do("click", "Save", expect="Filed away")
    assert (missed["status"] != "done", missed["stored"] != "no") == (True, True)
    (warning,) = agent.save("half.toml")["warnings"]
    assert "may have stored" in warning and warning in (agent.folder / "half.toml").read_text()


def test_a_secret_is_typed_by_its_name_and_never_comes_back(agent, site):
    begin(agent, f"{site.url}/login")
    assert "ANCHOR_SECRET_PIN" in agent.do("fill", "Password", "{pin}")["error"]
    assert agent.do("goto", value="/?q={password}")["status"] == "bad_input"
    agent.do("fill", "Password", "{password}")
    agent.do("click", "Log in")
    assert "We have: ***" in agent.look()["text"]
    assert agent.save("login.toml")["secrets"] == ["password"]
    assert agent.run("login.toml", password="guess")["status"] == "bad_input"
    # After a save, an address begins another task.
    agent.look(site.url)
    agent.do("click", "Lend Paper Moons")
    assert agent.save("tasks/moons.toml", setup="login.toml")["steps"] == 1
    assert agent.run("tasks/moons.toml")["status"] == "done"
    assert site.writes == [("/session", {"password": PASSWORD}), ("/loans", {"book": "4103"})] * 2
    assert "h0rse" not in "".join([*agent.said, *(path.read_text() for path in agent.folder.glob("login.*"))])


def test_a_password_that_the_agent_spells_out_is_saved_as_a_secret(agent, site):
    begin(agent, f"{site.url}/login")
    agent.do("fill", "Password", "made up 77")
    saved = agent.save("spelt.toml")
    assert anchor.load_automation(saved["path"]).steps[0].value == "{password}"
    assert "made up" not in "".join(path.read_text() for path in agent.folder.glob("spelt.*"))


@pytest.mark.parametrize("control", ["Plain", "Redirected", "New tab", "Send"])
def test_no_control_leads_to_another_origin(agent, site, other, control):
    assert begin(agent, f"{site.url}/links")["blocked"] == [other.url]
    answer = agent.do("click", control)
    assert (answer["status"], answer["stored"], other.requests) == ("failed", "no", [])
    assert other.url in answer["error"]
    assert agent.look()["url"] == f"{site.url}/links"


def test_no_address_leads_to_another_origin_or_a_file(agent, site, other):
    begin(agent, site.url)
    (agent.folder / "page.html").write_text("<h1>On disk</h1>")
    for address in (other.url, other.url.removeprefix("http:"), (agent.folder / "page.html").as_uri()):
        assert agent.look(address)["code"] == "out_of_bounds"
    steps = (
        f'[[steps]]\naction = "click"\ntarget = "Lend Paper Moons"\n[[steps]]\naction = "goto"\nvalue = "{other.url}"'
    )
    (agent.folder / "away.toml").write_text(f'url = "{site.url}"\n{steps}')
    assert agent.run("away.toml")["code"] == "out_of_bounds"
    agent.look(f"{site.url}/links")
    agent.do("extract", "Plain", attribute="href", output="link")
    assert agent.do("goto", value="{link}")["code"] == "out_of_bounds"
    assert (other.requests, site.writes) == ([], [])


def test_files_are_read_and_written_in_the_folder_alone(agent, site, tmp_path):
    (tmp_path / "cover.png").write_text("outside")
    (agent.folder / "link").symlink_to(tmp_path)
    for name in ("cover.png", ".env", "project.toml"):
        (agent.folder / name).write_text("name = 'mine'")
    begin(agent, f"{site.url}/desk")
    for path in (str(tmp_path / "cover.png"), f"../{tmp_path.name}/cover.png", "link/cover.png", ".env"):
        assert agent.do("upload", "Cover", path)["code"] == "out_of_bounds"
    assert agent.do("download", "Stock", "link/")["code"] == "out_of_bounds"
    assert [agent.do(*step)["status"] for step in (("upload", "Cover", "cover.png"), ("download", "Stock"))] == [
        "done"
    ] * 2
    assert {agent.save(path)["code"] for path in (str(tmp_path / "a.toml"), "link/a.toml")} == {"out_of_bounds"}
    assert agent.run(str(tmp_path / "a.toml"))["code"] == "out_of_bounds"
    assert agent.save("project.toml", overwrite=True)["status"] == "bad_input"
    assert ([path.name for path in tmp_path.iterdir()], (agent.folder / "stock.csv").exists()) == (["cover.png"], True)


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("peek", {}, "there is no tool 'peek'"),
        ("look", {"uri": "/"}, "'uri' was unexpected"),
        ("look", {"skip": "ten"}, "skip: expected type integer"),
        ("do", {"action": "clik", "target": "Save"}, "did you mean 'click'"),
        ("do", {"action": "click", "self": "Save"}, "unknown key 'self'"),
        ("save", {}, "'path' is a required"),
        ("save", {"path": "task.py"}, "ends in .toml"),
        ("run", {"path": "missing.toml"}, "missing.toml"),
    ],
)
def test_bad_input_is_answered_with_its_cause(agent, tool, arguments, cause):
    answer = agent.call(tool, **arguments)
    assert (answer["status"], cause in answer["error"]) == ("bad_input", True), answer


@pytest.mark.slow
def test_the_origins_and_the_folder_can_be_given(tmp_path):
    (tmp_path / "tasks").mkdir()
    with serve_library() as second, serve_library(second.url) as first, serve_library() as third:
        flags = (f"--origin={first.url}", f"--origin={second.url}/", "--folder=tasks", "--profile=profile")
        with connect(tmp_path, *flags) as agent:
            assert agent.look(third.url)["code"] == "out_of_bounds"
            assert "blocked" not in agent.look(f"{first.url}/links")
            assert agent.do("click", "Redirected")["url"] == f"{second.url}/"
            assert agent.save("away.toml")["path"] == str(tmp_path / "tasks" / "away.toml")
    assert third.requests == []


@pytest.mark.parametrize("flag", ["--origin=example.test", "--origin=http://example.test/app", "--folder=missing"])
def test_a_bad_bound_is_refused_at_the_start(flag, capsys):
    assert (main(["mcp", flag]), flag.partition("=")[2] in capsys.readouterr().err) == (2, True)
