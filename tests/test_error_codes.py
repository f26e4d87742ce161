"""docs/errors.md against the codes that the library can give."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
# These take a code first. Anything else takes it as `code=`.
MAKERS = {"Stop", "Stuck", "_failed", "_unknown"}


def texts(node):
    if isinstance(node, ast.IfExp):
        return texts(node.body) + texts(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def codes_in_source():
    for path in (ROOT / "anchor").rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(call, ast.Call):
                is_maker = ast.unparse(call.func).rpartition(".")[2] in MAKERS
                given = call.args[:is_maker] + [keyword.value for keyword in call.keywords if keyword.arg == "code"]
                yield from (text for node in given for text in texts(node) if re.fullmatch("[a-z_]+", text))


def test_every_error_code_has_one_line_that_says_what_to_do():
    page = (ROOT / "docs/errors.md").read_text(encoding="utf-8")
    documented = re.findall(r"^\| `(\w+)` \| [^|]+ \| [^|]+ \|$", page, re.MULTILINE)
    assert sorted(documented) == sorted(set(codes_in_source()))
