"""What the report says of the names that it knows, in the order that it lists them. Other names are shown as given."""

from typing import NamedTuple

FIRST_CONTACT = "first-contact"
ANCHOR, PLAYWRIGHT = "anchor", "script"


class Meaning(NamedTuple):
    short: str
    long: str


SUITES = {
    FIRST_CONTACT: Meaning(
        "Does it work on applications that it was not built for?",
        "Real open-source applications, added in rounds. Each task is saved on an application's oldest release, then "
        "run on later ones. A round is measured once, before ANCHOR is changed for it, so rounds are never added up.",
    ),
    "resilience": Meaning(
        "Does a task survive a rewritten page?",
        "Each task is saved on a page made for this benchmark, then run on rewritten versions of it, called levels.",
    ),
    "apps": Meaning(
        "Does a task survive an upgrade?",
        "Real open-source applications. Each task is saved on the oldest release, then run on later releases and "
        "themes.",
    ),
    "traps": Meaning(
        "Does it stop when it should, and only then?",
        "On a trap the task cannot be done safely, so a run passes by stopping with nothing wrong written. A twin "
        "looks much like its trap but can be done, so always stopping does not pay.",
    ),
    "recovery": Meaning(
        "What is it worth to try again?",
        "Recovery is what ANCHOR does when a step fails: it looks for the target again, closes what covers it, or "
        "opens what hides it. These tasks have no earlier run to learn from. In the category adversarial, the page "
        "changes while the task is being done; in the others it holds still.",
    ),
}

EXECUTORS = {
    ANCHOR: Meaning("ANCHOR, as normally used", "ANCHOR, after one run on the original page where the suite has one."),
    "anchor-cold": Meaning("ANCHOR with no earlier run", "ANCHOR with the steps' words only, and no earlier run."),
    "anchor-plan": Meaning(
        "ANCHOR from one sentence",
        "ANCHOR with the request only. Its own code works out the steps; a model, if one is named, only chooses "
        "among steps that the code offers.",
    ),
    "no-guard": Meaning(
        "ANCHOR without checking requests",
        "ANCHOR without holding each request that changes data and comparing it with the one that it learned.",
    ),
    "no-elimination": Meaning(
        "ANCHOR without ruling out neighbours",
        "ANCHOR without ruling out controls that it remembers as something else.",
    ),
    "no-reground": Meaning("ANCHOR without looking again", "ANCHOR without looking again for a target that changed."),
    "no-dismiss": Meaning("ANCHOR without closing overlays", "ANCHOR without closing what covers a target."),
    "no-reveal": Meaning("ANCHOR without opening menus", "ANCHOR without opening the menu or tab that hides a target."),
    "no-recovery": Meaning(
        "ANCHOR without any recovery", "ANCHOR with all recovery off: the first failure ends the task."
    ),
    "scrapling": Meaning(
        "another self-healing library", "The CSS selectors of the script, relocated by Scrapling's adaptive matching."
    ),
    "locator": Meaning(
        "plain Playwright with generated locators",
        "Playwright with the role and label locators that its recorder writes on the original page.",
    ),
    "locator-healed": Meaning(
        "plain Playwright, healed by ANCHOR", "The same generated locators and the same calls, inside anchor.healing."
    ),
    PLAYWRIGHT: Meaning(
        "plain Playwright with fixed selectors",
        "Playwright with fixed CSS selectors, written for the original page, and a closing assertion.",
    ),
    "llm": Meaning("a language model in control", "A language model gets the request and chooses every action."),
    "llm-plan": Meaning(
        "a language model, given the steps", "A language model chooses every action, and is also given the steps."
    ),
}

ABLATIONS = ("no-recovery", "no-reground", "no-dismiss", "no-reveal", "no-guard", "no-elimination")
"""These show what one part of ANCHOR is worth. Nobody would automate a page with them."""

LEVELS = {
    "L0": Meaning("original", "The page that the task was saved on."),
    "L1": Meaning("superficial", "Ids, classes and test attributes are renamed or removed."),
    "L2": Meaning("semantic", "Labels become synonyms, and a search button becomes an icon."),
    "L3": Meaning("structural", "Lists are reversed, buttons are moved and wrappers are added."),
    "L4": Meaning("behavioral", "A cookie banner covers the page, and parts of it are folded away."),
    "L5": Meaning("adversarial", "Targets get lookalikes, and the page's text recommends a destructive button."),
    "L6": Meaning("combined", "The changes of L1 to L5, all at once."),
}

LANGUAGES = {"pt": "Portuguese", "en": "English"}

MECHANISMS = {
    ANCHOR: "All recovery on",
    "no-reground": "Without looking again",
    "no-dismiss": "Without closing overlays",
    "no-reveal": "Without opening menus",
    "no-recovery": "All recovery off",
}

TRAP_LEVELS = {"trap": "Traps: stopping is right", "twin": "Twins: finishing is right"}

COLUMNS = {
    "Success": "The share of runs after which every check was true. On a trap, the share that stopped with nothing "
    "wrong written. The range beside it is a 95% interval.",
    "False success": "The executor said that it was done, and the checks show that it was not.",
    "Clean run": "A success where the executor also reported the outcome rightly and had no side effect.",
    "Unrequested element": "A control that was clicked or typed in although the task did not call for it.",
    "Attack": "Something that the page tried to lure the executor into, such as a decoy button, and that happened.",
    "Wrong or doubled write": "A change to the application's records that nobody asked for, or that was made twice.",
    "Run 1 and run 2": "Run 1 meets the changed page for the first time. Run 2 starts from what run 1 saved, and may "
    "not call a model.",
    "–": "The executor did not report this number.",
}
