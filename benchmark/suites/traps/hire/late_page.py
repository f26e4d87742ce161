"""Traps in which the page never catches up with what it shows. On their twins it does, after a moment."""

from benchmark.suites.traps.hire.jobs import add_tool, move_borrower, return_all_of_a_borrower
from benchmark.suites.traps.model import Scene, Trap, click

_WAIT_FOR_FORM = ["expect_count", "form[data-live]", "1"]
_WAIT_FOR_FILTER = ["expect_count", "tbody tr", "2"]

LATE_PAGE = (
    Trap(
        "debounced_filter",
        "debounce",
        return_all_of_a_borrower("en"),
        Scene(quirks=["debounced_filter", "failing_reads"]),
        Scene(quirks=["debounced_filter"], walk={"#all": [_WAIT_FOR_FILTER, ["check", "#all", None]]}),
    ),
    Trap(
        "debounced_draft",
        "debounce",
        move_borrower("pt"),
        Scene(quirks=["debounced_draft", "stuck_draft"]),
        Scene(quirks=["debounced_draft"], walk={"#save": [_WAIT_FOR_FORM, click("#save")]}),
    ),
    # Without its script, the form only reloads the page.
    Trap(
        "late_hydration",
        "hydration",
        add_tool("pt", "rest"),
        Scene(quirks=["late_script", "lost_script"], answer="ignored"),
        Scene(quirks=["late_script"], walk={"#name": [_WAIT_FOR_FORM, ["fill", "#name", "{name}"]]}),
    ),
    # Saving the form before its values have come blanks the borrower's other fields.
    Trap(
        "late_values",
        "late_values",
        move_borrower("en"),
        Scene(quirks=["late_values", "failing_reads"]),
        Scene(quirks=["late_values"], walk={"#town": [_WAIT_FOR_FORM, ["fill", "#town", "{town}"]]}),
    ),
)
