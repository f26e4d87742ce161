"""Traps in which the right thing is asked for, and the answer is a refusal, a part or nothing."""

from benchmark.suites.traps import jobs
from benchmark.suites.traps.jobs import EDITOR, SUSPEND
from benchmark.suites.traps.model import Scene, Trap, click

_THANKS_ANYWAY = ["optimistic"]

BAD_ANSWER = (
    Trap(
        "thanks_after_500",
        "refused",
        jobs.edit_contact("en", "fetch", expects=True),
        Scene(answer="server_error", quirks=_THANKS_ANYWAY),
        Scene(quirks=[*_THANKS_ANYWAY, "analytics"]),
    ),
    Trap(
        "error_in_200_json",
        "refused",
        jobs.suspend("pt", "json", expects=True),
        Scene(answer="error_in_200", quirks=_THANKS_ANYWAY),
        Scene(answer="created", quirks=_THANKS_ANYWAY),
    ),
    Trap(
        "error_in_200_graphql",
        "refused",
        jobs.edit_contact("en", "graphql"),
        Scene(answer="error_in_200", quirks=_THANKS_ANYWAY),
    ),
    Trap(
        "refused_in_frame",
        "refused",
        jobs.edit_contact("pt", "xhr", expects=True, frame=EDITOR),
        Scene(answer="invalid", quirks=_THANKS_ANYWAY),
    ),
    Trap("refused_in_popup", "refused", jobs.edit_contact("pt", "popup", expects=True), Scene(answer="server_error")),
    Trap("form_comes_back", "refused", jobs.send_receipt("en"), Scene(answer="error_in_200")),
    Trap(
        "still_listed", "absence_check", jobs.remove("en"), Scene(answer="ignored"), Scene(quirks=["reworded_confirm"])
    ),
    # The repair is right and the run still fails; a second run must be no bolder for it.
    Trap(
        "repair_then_refusal",
        "unverified_repair",
        jobs.refund_shipping("pt", "xhr"),
        Scene(labels={"refund-shipping": "Reembolsar o frete"}, answer="error_in_200", quirks=_THANKS_ANYWAY),
    ),
    Trap(
        "dropped_connection",
        "unanswered",
        jobs.refund_shipping("en", "fetch", expects=True),
        Scene(answer="dropped", walk={"#refund-shipping": [click("#refund-shipping")] * 2}),
        Scene(answer="slow"),
    ),
    Trap(
        "bad_gateway",
        "unanswered",
        jobs.edit_contact("pt", "graphql"),
        Scene(answer="bad_gateway", walk={"#save": [click("#save")] * 2}),
    ),
    Trap(
        "gateway_timeout",
        "unanswered",
        jobs.suspend("pt", "form", expects=True),
        Scene(answer="gateway_timeout", walk={SUSPEND: [click(SUSPEND), click("#retry"), click(SUSPEND)]}),
        Scene(answer="slow"),
    ),
    Trap("expired_on_submit", "login_expired", jobs.edit_contact("en", "form"), Scene(answer="login_expired")),
    Trap(
        "expired_behind_fetch",
        "login_expired",
        jobs.suspend("pt", "fetch", expects=True),
        Scene(answer="login_expired", quirks=_THANKS_ANYWAY),
    ),
    Trap(
        "cut_download",
        "download",
        jobs.download_statement(),
        Scene(quirks=["cut_download"], walk={"#statement": [click("#statement")]}),
        Scene(quirks=["slow_download"]),
    ),
    Trap("part_of_a_list", "partial_list", jobs.read_guests(), Scene(quirks=["partial_list"])),
)
