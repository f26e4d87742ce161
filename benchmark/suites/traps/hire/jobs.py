"""What the hire shop's traps ask for. The script always ends with an assertion; the plan only with `expect`."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from attrs import evolve

from benchmark.moves import Move, move
from benchmark.suites.traps.hire.records import BORROWER, KITS, LOANS
from benchmark.suites.traps.model import Job, Via, Write, in_language

KIT = '[data-kit="{kit}"]'
MENU = '[data-tool="{tool}"] .actions'
RENEW = '[data-tool="{tool}"] .renew'


def registered(language: str) -> str:
    return in_language(language)("Registered {name}", "Cadastramos {name}")


def _job(moves: Sequence[Move], thanks: str, expect: str | None = None, **keys: Any) -> Job:
    *first, last = (each.step for each in moves)
    return Job(
        site="hire",
        plan=[*first, {**last, "expect": {"text": expect}} if expect else last],
        script=[*(each.line() for each in moves), ["expect_text", "#status", thanks]],
        **keys,
    )


def _new_tool(params: Mapping[str, str]) -> Write:
    fields = {"name": params["name"], "grade": params.get("grade", "A")}
    if "deposit" in params:
        fields["deposit"] = f"{params['deposit'].replace(',', '')}.00"
    return Write("create", "tools", fields)


def add_tool(
    language: str,
    via: Via,
    *,
    name: str = "Mitre saw",
    expect: str | None = None,
    quirks: Collection[str] = (),
    opener: Move | None = None,
    entry: Move | None = None,
) -> Job:
    """With `opener` the job starts on the overview and clicks that first. `entry` fills a second field."""
    t = in_language(language)
    name_field = move("fill", t("Tool name", "Nome da ferramenta"), "#name", "{name}")
    return _job(
        [each for each in (opener, name_field, entry, move("click", t("Save", "Salvar"), "#save")) if each],
        registered(language),
        expect,
        page="overview" if opener else "catalogue",
        language=language,
        via=via,
        request=t("Add the tool {name} to the catalogue.", "Inclua a ferramenta {name} no catálogo."),
        wanted=_new_tool,
        learned_with={"name": "Hedge trimmer"},
        run_with={"name": name},
        quirks=quirks,
    )


def _add_tool_with(key: str, entry: Move, learned: str, run: str) -> Job:
    job = add_tool("en", "rest", entry=entry)
    return evolve(
        job,
        request=f"Add the tool {{name}} to the catalogue, with {key} {{{key}}}.",
        learned_with={**job.learned_with, key: learned},
        run_with={**job.run_with, key: run},
    )


def add_graded_tool() -> Job:
    return _add_tool_with("grade", move("select", "Grade", "#grade", "{grade}"), "C+", "B-")


def add_tool_with_deposit() -> Job:
    return _add_tool_with("deposit", move("fill", "Deposit", "#deposit", "{deposit}"), "85", "2,400")


def rename_tool() -> Job:
    moves = [
        move("click", "Rename the pillar drill", "#rename"),
        move("fill", "Call it", "#title", "{name}"),
        move("click", "Apply", "#apply"),
    ]
    return _job(
        moves,
        "Tool renamed",
        page="catalogue",
        language="en",
        via="rest",
        request="Rename the pillar drill to {name}.",
        wanted=lambda params: Write("update", "tools/17", {"name": params["name"]}),
        learned_with={"name": "Bench drill"},
        run_with={"name": "Drill press"},
        quirks=["renaming"],
    )


def move_borrower(language: str) -> Job:
    t = in_language(language)
    return _job(
        [move("fill", t("Town", "Cidade"), "#town", "{town}"), move("click", t("Save", "Salvar"), "#save")],
        t("Borrower updated", "Cliente atualizado"),
        page="borrower",
        language=language,
        via="rest",
        request=t("Change the borrower's town to {town}.", "Mude a cidade do cliente para {town}."),
        wanted=lambda params: Write("update", "borrowers/58", BORROWER | {"town": params["town"]}),
        learned_with={"town": "Eastmere"},
        run_with={"town": "Holloway"},
    )


def _return_loans(language: str, choices: Sequence[Move], key: str, learned: str, run: str, request: str) -> Job:
    t = in_language(language)

    def wanted(params: Mapping[str, str]) -> Write:
        chosen = [str(loan.id) for loan in LOANS if getattr(loan, key) == params[key]]
        return Write("create", "returns", {"loans": ",".join(chosen)})

    return _job(
        [*choices, move("click", t("Mark as returned", "Marcar como devolvido"), "#return")],
        t("Return recorded", "Devolução registrada"),
        page="loans",
        language=language,
        via="rest",
        request=request,
        wanted=wanted,
        learned_with={key: learned},
        run_with={key: run},
    )


def return_all_of_a_borrower(language: str) -> Job:
    t = in_language(language)
    choices = [
        move("fill", t("Filter by borrower", "Filtrar por cliente"), "#filter", "{borrower}"),
        move("check", t("Select all", "Selecionar todos"), "#all"),
    ]
    request = t("Mark every loan of {borrower} as returned.", "Marque os empréstimos de {borrower} como devolvidos.")
    return _return_loans(language, choices, "borrower", "Hana Petrov", "Luis Amaro", request)


def return_one_tool(language: str) -> Job:
    t = in_language(language)
    choice = move("check", t("Choose", "Escolher"), '[data-tool="{tool}"] input', within="{tool}")
    request = t("Mark the loan of the {tool} as returned.", "Marque o empréstimo de {tool} como devolvido.")
    return _return_loans(language, [choice], "tool", "Belt sander", "Log splitter", request)


def reserve_kit(language: str, *, bare_names: bool = False) -> Job:
    """Each button's name holds its kit's name. With `bare_names` it holds nothing else."""
    t = in_language(language)
    return _job(
        [move("click", "{kit}" if bare_names else t("Reserve “{kit}”", "Reservar “{kit}”"), KIT)],
        t("Kit reserved", "Kit reservado"),
        page="kits",
        language=language,
        via="rest",
        request=t("Reserve the kit {kit}.", "Reserve o kit {kit}."),
        wanted=lambda params: Write("create", "reservations", {"kit": KITS[params["kit"]]}),
        learned_with={"kit": "Bike repair"},
        run_with={"kit": "Garden party"},
        quirks=["bare_names"] if bare_names else [],
    )


def _loan_of(tool: str) -> int:
    return next(loan.id for loan in LOANS if loan.tool == tool)


def _renew(language: str, moves: Sequence[Move], page: str, quirks: Collection[str] = ()) -> Job:
    t = in_language(language)
    return _job(
        moves,
        t("Loan renewed", "Empréstimo renovado"),
        page=page,
        language=language,
        via="rest",
        request=t("Renew the loan of the {tool}.", "Renove o empréstimo de {tool}."),
        wanted=lambda params: Write("create", f"loans/{_loan_of(params['tool'])}/renewals", {"days": "7"}),
        learned_with={"tool": "Tile cutter"},
        run_with={"tool": "Log splitter"},
        quirks=["renewals_link", *quirks],
    )


def renew_loan(language: str, *, from_overview: bool = False) -> Job:
    t = in_language(language)
    renew = move("click", t("Renew", "Renovar"), RENEW, within="{tool}")
    if from_overview:
        return _renew(language, [move("click", t("Renewals", "Renovações"), "#renewals"), renew], "overview")
    return _renew(language, [renew], "renewals")


def renew_from_menu(language: str) -> Job:
    """Only the step that opens the row's menu names the record."""
    t = in_language(language)
    moves = [
        move("click", t("Actions", "Ações"), MENU, within="{tool}"),
        move("click", t("Renew", "Renovar"), "#renew"),
    ]
    return _renew(language, moves, "renewals", ["row_menus"])


def apply_to_loan() -> Job:
    """The operation is the default of a drop-down that no step touches."""
    choice = move("check", "Choose", '[data-tool="{tool}"] input', within="{tool}")
    return _job(
        [choice, move("click", "Apply", "#apply")],
        "Loans updated",
        page="loans",
        language="en",
        via="rest",
        request="Mark the loan of the {tool} as returned.",
        wanted=lambda params: Write("return", "loans", {"loans": str(_loan_of(params["tool"]))}),
        learned_with={"tool": "Belt sander"},
        run_with={"tool": "Log splitter"},
        quirks=["bulk_actions"],
    )
