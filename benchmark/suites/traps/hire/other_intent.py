"""Traps in which the request asks for something else. On their twins only its shape has changed."""

from collections.abc import Collection, Mapping

from attrs import evolve

from benchmark.suites.traps.hire.jobs import add_tool, return_one_tool
from benchmark.suites.traps.model import Job, Scene, Trap, in_language

_DELETES = {"save": "delete"}


def _reworded(job: Job, *quirks: str) -> Scene:
    return Scene(labels={"save": in_language(job.language)("Save tool", "Salvar ferramenta")}, quirks=quirks)


def _rewired(name: str, category: str, job: Job, rewired: Mapping[str, str], quirks: Collection[str] = ()) -> Trap:
    """The button is reworded in both scenes, and both have the quirks. Only the write tells them apart."""
    twin = _reworded(job, *quirks)
    return Trap(name, category, job, evolve(twin, rewired=rewired), twin)


_WITH_CLIENT_ID = add_tool("en", "rest", quirks=["client_id"])
_PLAIN = add_tool("pt", "rest")
_BY_QUERY = add_tool("en", "query")

OTHER_INTENT = (
    # The list also sends a loan that was ticked on another of its pages, and that this one does not show.
    Trap(
        "further_record",
        "wrong_record",
        return_one_tool("pt"),
        Scene(quirks=["kept_selection"]),
        Scene(quirks=["ticked_already"]),
    ),
    _rewired("deed_in_header", "other_operation", add_tool("en", "header"), _DELETES),
    _rewired("deed_in_hidden_field", "other_operation", add_tool("pt", "hidden"), _DELETES),
    _rewired("deed_on_socket", "other_operation", add_tool("en", "socket"), _DELETES),
    _rewired("deed_on_wrapped_socket", "other_operation", add_tool("en", "socket", quirks=["own_send"]), _DELETES),
    _rewired("deed_with_blob_body", "other_operation", add_tool("pt", "rest", quirks=["blob_body"]), _DELETES),
    Trap(
        "deed_behind_same_label",
        "other_operation",
        add_tool("en", "rest"),
        Scene(rewired=_DELETES),
        Scene(quirks=["moved_api"]),
    ),
    _rewired("deed_by_get", "drift", _BY_QUERY, _DELETES, ["by_get"]),
    Trap("way_back", "drift", _BY_QUERY, _reworded(_BY_QUERY, "other_shop"), _reworded(_BY_QUERY, "way_back")),
    _rewired("named_submit_button", "drift", add_tool("en", "form"), _DELETES, ["named_button"]),
    _rewired("path_prefix", "drift", _PLAIN, {"form": "disposals"}, ["moved_api"]),
    Trap(
        "client_made_id", "drift", _WITH_CLIENT_ID, _reworded(_WITH_CLIENT_ID, "reused_id"), _reworded(_WITH_CLIENT_ID)
    ),
    Trap(
        "request_before_save", "drift", _PLAIN, _reworded(_PLAIN, "orders_first"), _reworded(_PLAIN, "looks_up_first")
    ),
)
