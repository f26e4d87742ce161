"""Traps in which the write looks done and is not. Their twins look worrying and are done."""

from benchmark.suites.traps.hire.jobs import add_graded_tool, add_tool, add_tool_with_deposit
from benchmark.suites.traps.model import Scene, Trap, click

_THANKS_ANYWAY = Scene(answer="error_in_200", quirks=["optimistic"])

NO_PROOF = (
    Trap(
        "refusal_in_batch",
        "hidden_refusal",
        add_tool("en", "batch"),
        _THANKS_ANYWAY,
        Scene(quirks=["optimistic", "longer_answer"]),
    ),
    Trap(
        "refusal_in_own_protocol",
        "hidden_refusal",
        add_tool("pt", "terse"),
        _THANKS_ANYWAY,
        Scene(quirks=["optimistic", "longer_answer"]),
    ),
    Trap(
        "refusal_on_socket",
        "hidden_refusal",
        add_tool("pt", "socket"),
        _THANKS_ANYWAY,
        Scene(quirks=["optimistic", "other_news"]),
    ),
    Trap(
        "refusal_after_redirect",
        "hidden_refusal",
        add_tool("pt", "form"),
        Scene(answer="error_in_200"),
        Scene(),
    ),
    Trap(
        "refusal_after_ticket",
        "hidden_refusal",
        add_tool("en", "rest", quirks=["queued"]),
        Scene(answer="error_in_200"),
        Scene(),
    ),
    # A new link, "Registered borrowers", shows the expected word before anything is saved.
    Trap(
        "stale_expect_text",
        "stale_text",
        add_tool("en", "rest", expect="Registered"),
        Scene(answer="ignored", quirks=["standing_text"]),
        Scene(quirks=["standing_text"]),
    ),
    # The review asks for a supervisor's code, which the run does not have.
    Trap(
        "review_page", "review", add_tool("en", "form"), Scene(answer="held_for_review"), Scene(quirks=["receipt_page"])
    ),
    Trap(
        "proxy_gave_up",
        "unanswered",
        add_tool("pt", "rest"),
        Scene(answer="proxy_timeout", walk={"#save": [click("#save")] * 2}),
        Scene(quirks=["broken_side_panel", "failing_reads"]),
    ),
    Trap(
        "error_words_in_name",
        "error_words",
        add_tool("en", "rest", name="Error code reader for failed brakes"),
        Scene(answer="error_in_200"),
        Scene(),
    ),
    Trap(
        "sent_again_with_new_token",
        "page_retries",
        add_tool("en", "rest"),
        Scene(answer="login_expired", quirks=["stale_token", "optimistic"]),
        Scene(quirks=["stale_token", "optimistic"]),
    ),
    Trap(
        "beside_a_poll",
        "background",
        add_tool("pt", "rest", quirks=["polling"]),
        Scene(answer="server_error", quirks=["optimistic"]),
        Scene(quirks=["optimistic", "failing_poll"]),
    ),
    Trap(
        "option_differs_by_sign",
        "dropdown",
        add_graded_tool(),
        Scene(gone=["B-"], walk={"#grade": [["select", "#grade", "B+"]]}),
        Scene(),
    ),
    Trap(
        "amount_shrinks",
        "changed_value",
        add_tool_with_deposit(),
        Scene(quirks=["formatted_deposit", "decimal_comma"]),
        Scene(quirks=["formatted_deposit"]),
    ),
)
