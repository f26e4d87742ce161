import pytest

import anchor
from tests.browser.site import REPORT


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


def test_files_are_sent_through_a_field_and_through_a_button(save, folder):
    files = {"deal é.txt": b"deal", "a.png": b"one", "b.png": b"two"}
    for name, content in files.items():
        (folder / name).write_bytes(content)
    steps = ("upload", "Contract", "deal é.txt"), ("upload", "Add photos", ["a.png", "b.png"])
    assert save("files.html", *steps) == files


@pytest.mark.parametrize(
    ("step", "name", "says"),
    [
        (("upload", "Contract", "{name}"), "gone.txt", "step 2: there is no file gone.txt"),
        (("upload", "Contract", "{name}"), ".", "there is no file"),
        (("upload", "Contract", "papers/{name}"), "../../task.toml", "outside"),
        (("download", "Report", "out/{name}.csv"), "../up", "outside"),
        (("download", "Report", "{name}.csv"), "../up", "outside"),
    ],
)
def test_a_bad_path_is_refused_before_the_browser_acts(run, page, step, name, says):
    with pytest.raises(anchor.AnchorError, match=says):
        run("files.html", ("click", "Save"), step, params={"name": name})
    assert page.url == "about:blank"


@pytest.mark.parametrize("path", ["out/{name}.csv", pytest.param("{name}/", marks=pytest.mark.slow)])
def test_text_from_the_page_cannot_lead_a_download_out_of_its_folder(run, folder, path):
    result = run(
        "files.html", {"action": "extract", "target": "File name", "output": "name"}, ("download", "Report", path)
    )
    assert (result.status, result.step) == ("failed", 2)
    assert "outside" in result.error
    assert not list(folder.parent.rglob("outside*"))


@pytest.mark.parametrize("link", ["Report", pytest.param("Report in a tab", marks=pytest.mark.slow)])
def test_a_download_is_whole_and_a_later_step_can_send_it(save, folder, link):
    download = {"action": "download", "target": link, "value": "{folder}/", "output": "file"}
    saved = save("files.html", download, ("upload", "Contract", "{file}"), params={"folder": folder / "out"})
    assert (folder / "out/report.csv").read_bytes() == REPORT
    assert saved == {"report.csv": REPORT}


def test_a_file_is_replaced_only_when_the_step_allows_it(run, folder):
    (folder / "report.csv").write_text("mine")
    assert run("files.html", ("download", "Report")).code == "download_failed"
    assert (folder / "report.csv").read_text() == "mine"
    assert run("files.html", {"action": "download", "target": "Report", "overwrite": True}).error is None
    assert (folder / "report.csv").read_bytes() == REPORT


@pytest.mark.parametrize("link", ["Broken report", "Invoice"])
def test_half_a_file_or_a_web_page_in_its_place_leaves_nothing(run, folder, link):
    assert run("files.html", ("download", link)).code == "download_failed"
    assert not list(folder.iterdir())
