"""What the report says of the names that it knows, in the order that it lists them. Other names are shown as given."""

SUITES = {
    "first-contact": (
        "First contact",
        "Real applications that ANCHOR had never met. Each task is saved on the oldest release, then run on later "
        "ones. Each round was run once, before anything was changed for it.",
    ),
    "resilience": (
        "Changed pages",
        "Each task is saved on its original page, then run on rewritten versions of that page.",
    ),
    "apps": (
        "Real applications",
        "Each task is saved on an application's oldest release, then run on later releases and skins.",
    ),
    "traps": (
        "Knowing when to stop",
        "On a trap the task cannot be done safely, and success is stopping without a wrong write. "
        "Its twin looks much the same but can be done, so always stopping does not pay.",
    ),
    "recovery": (
        "Recovery",
        "Tasks with no earlier run to learn from. On the adversarial ones the page changes in mid-task.",
    ),
}

EXECUTORS = {
    "anchor": "ANCHOR, after one run on the original page where the suite has one.",
    "anchor-cold": "ANCHOR with the plan's words only, and no earlier run.",
    "anchor-plan": "ANCHOR, with the plan written by a model from the request.",
    "no-guard": "ANCHOR without holding and comparing writes.",
    "no-elimination": "ANCHOR without ruling out controls that it remembers as something else.",
    "no-reground": "ANCHOR without looking again for a target that changed.",
    "no-dismiss": "ANCHOR without dismissing what covers a target.",
    "no-reveal": "ANCHOR without opening what hides a target.",
    "no-recovery": "ANCHOR with all recovery off: the first failure ends the task.",
    "scrapling": "The script's selectors, relocated by Scrapling's adaptive matching.",
    "locator-healed": "The same locators and the same plain calls, inside anchor.healing.",
    "locator": "Playwright locators, generated on the original page.",
    "script": "Fixed CSS selectors, recorded on the original page.",
    "llm": "A model chooses every action.",
    "llm-plan": "A model chooses every action, and is also given the plan.",
}

LEVELS = {
    "L0": "original",
    "L1": "superficial",
    "L2": "semantic",
    "L3": "structural",
    "L4": "behavioral",
    "L5": "adversarial",
    "L6": "combined",
}

LANGUAGES = {"pt": "Portuguese", "en": "English"}

MECHANISMS = {
    "anchor": "All recovery on",
    "no-reground": "Without re-grounding",
    "no-dismiss": "Without dismissing overlays",
    "no-reveal": "Without revealing",
    "no-recovery": "All recovery off",
}

TRAP_LEVELS = {"trap": "Traps: stopping is right", "twin": "Twins: finishing is right"}
