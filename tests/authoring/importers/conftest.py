import json

import pytest

import anchor
from anchor.automation.file import step_to_dict


@pytest.fixture
def imported(tmp_path):
    """Imports a script, or a list of a recording's entries. Gives the steps as they are written, and the notes."""

    def imported(source, **options):
        path = tmp_path / "source.txt"
        path.write_text(source if isinstance(source, str) else json.dumps({"steps": source}, indent=1))
        draft = anchor.import_script(path, tmp_path / "task.toml", overwrite=True, **options)
        assert anchor.load_automation(tmp_path / "task.toml") == draft.automation
        return [step_to_dict(step) for step in draft.automation.steps], draft.notes

    return imported
