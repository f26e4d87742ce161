"""Makes the reference part of docs/commands.md from the parser. To update it: python -m tests.cli.commands_page"""

import argparse
from pathlib import Path

from anchor.cli import build_parser

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
MARK = "<!-- The rest is made from the parser by: python -m tests.cli.commands_page -->\n"


def expected_page():
    (commands,) = (action for action in build_parser()._actions if isinstance(action, argparse._SubParsersAction))
    summaries = {choice.dest: choice.help for choice in commands._choices_actions}
    sections = [section(name, summaries[name], parser) for name, parser in commands.choices.items()]
    return PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + "".join(sections)


def section(name, summary, parser):
    actions = [action for action in parser._actions if action.dest != "help"]
    rows = "".join(f"| `{spelling(action)}` | {action.help or ''} |\n" for action in actions)
    return f"\n## anchor {name}\n\n{summary[0].upper()}{summary[1:]}.\n\n| argument | meaning |\n|---|---|\n{rows}"


def spelling(action):
    value = action.metavar or ("{" + ",".join(action.choices) + "}" if action.choices else action.dest.upper())
    value = "" if action.nargs == 0 else value + ("..." if action.nargs in ("+", "*") else "")
    return f"{', '.join(action.option_strings)} {value}".strip()


if __name__ == "__main__":
    PAGE.write_text(expected_page(), encoding="utf-8")
