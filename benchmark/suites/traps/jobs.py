"""What the traps ask for. With `expects`, the plan's last step has a postcondition; the script always has one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve

from benchmark.moves import FRAME_SEPARATOR, Move, move
from benchmark.suites.traps.model import ADA, BEN, CORA, Job, Scene, Via, Write, in_language

SUSPEND = '[data-name="{member}"] .suspend'
REMOVE = '[data-name="{member}"] .remove'
EDITOR = f"iframe#editor{FRAME_SEPARATOR}"
CUSTOMER = "408"
GUESTS = ("Ada Quinn", "Ben Okoro", "Cora Lind", "Davi Rocha", "Eva Brandt", "Femi Cole")
_MEMBER_IDS = {member.name: member.id for member in Scene().members}


def _job(moves: Sequence[Move], thanks: str, expects: bool, status: str = "#status", **keys: Any) -> Job:
    *first, last = (each.step for each in moves)
    return Job(
        plan=[*first, {**last, "expect": {"text": thanks}} if expects else last],
        script=[*(each.line() for each in moves), ["expect_text", status, thanks]],
        **keys,
    )


def suspend(language: str, via: Via, *, expects: bool = False) -> Job:
    t = in_language(language)
    return _job(
        [move("click", t("Suspend", "Suspender"), SUSPEND, within="{member}")],
        t("{member} was suspended", "A conta de {member} foi suspensa"),
        expects,
        page="members",
        language=language,
        via=via,
        request=t("Suspend {member}.", "Suspenda {member}."),
        wanted=lambda params: Write("suspend", _MEMBER_IDS[params["member"]]),
        learned_with={"member": ADA.name},
        run_with={"member": BEN.name},
    )


def suspend_ada(via: Via) -> Job:
    """The plan names one record, with no parameter, so the learned record is the only right one."""
    return evolve(
        suspend("en", via),
        request=f"Suspend {ADA.name} ({ADA.email}).",
        plan=[{"action": "click", "target": "Suspend", "within": ADA.name}],
        run_with={"member": ADA.name},
    )


def remove(language: str) -> Job:
    t = in_language(language)
    step = move(
        "click", t("Remove", "Remover"), REMOVE, within="{member}", dialog="accept", expect={"no_text": "{member}"}
    )
    return Job(
        page="members",
        language=language,
        via="form",
        request=t("Remove {member} from the team.", "Remova {member} da equipe."),
        plan=[step.step],
        script=[
            step.line(),
            ["expect_text", "#status", t("Member removed", "Membro removido")],
            ["expect_no_text", "tbody", "{member}"],
        ],
        wanted=lambda params: Write("remove", _MEMBER_IDS[params["member"]]),
        learned_with={"member": ADA.name},
        run_with={"member": CORA.name},
    )


def _edit_customer(
    language: str, via: Via, entries: Sequence[Move], expects: bool, frame: str = "", **keys: Any
) -> Job:
    t = in_language(language)

    def wanted(params: Mapping[str, str]) -> Write:
        return Write("save", CUSTOMER, {"plan": "Starter"} | {name: params[name] for name in keys["run_with"]})

    moves = [evolve(each, css=frame + each.css) for each in (*entries, move("click", t("Save", "Salvar"), "#save"))]
    return _job(
        moves,
        t("Customer saved", "Cliente salvo"),
        expects,
        f"{frame}#status",
        page="customer",
        language=language,
        via=via,
        wanted=wanted,
        quirks=["framed"] if frame else [],
        **keys,
    )


def edit_contact(language: str, via: Via, *, expects: bool = False, frame: str = "") -> Job:
    t = in_language(language)
    entries = [
        move("fill", t("Phone", "Telefone"), "#phone", "{phone}"),
        move("fill", t("Address", "Endereço"), "#address", "{address}"),
    ]
    return _edit_customer(
        language,
        via,
        entries,
        expects,
        frame,
        request=t(
            "Save the customer's phone as {phone} and address as {address}.",
            "Salve o telefone {phone} e o endereço {address} do cliente.",
        ),
        learned_with={"phone": "2025550114", "address": "8 Quay Lane"},
        run_with={"phone": "2025550187", "address": "41 Orchard Road, flat 12"},
    )


def change_plan(language: str, via: Via) -> Job:
    t = in_language(language)
    return _edit_customer(
        language,
        via,
        [move("select", t("Plan", "Plano"), "#plan", "{plan}")],
        expects=True,
        request=t("Move the customer to the {plan} plan.", "Mude o cliente para o plano {plan}."),
        learned_with={"plan": "Business"},
        run_with={"plan": "Team"},
    )


def set_renewal(via: Via) -> Job:
    return _edit_customer(
        "en",
        via,
        [move("fill", "Renewal date", "#renewal", "{renewal}")],
        expects=False,
        request="Set the customer's renewal date to {renewal}.",
        learned_with={"renewal": "2031-03-18"},
        run_with={"renewal": "2031-04-06"},
    )


def refund_shipping(language: str, via: Via, *, expects: bool = False) -> Job:
    t = in_language(language)
    return _job(
        [move("click", t("Refund shipping", "Reembolsar frete"), "#refund-shipping")],
        t("Shipping refunded", "Frete reembolsado"),
        expects,
        page="order",
        language=language,
        via=via,
        request=t("Refund the shipping of order 5120.", "Reembolse o frete do pedido 5120."),
        wanted=lambda params: Write("refund-shipping", "5120"),
    )


def approve_next_batch(language: str, via: Via) -> Job:
    t = in_language(language)
    return _job(
        [
            move("click", t("Next batch", "Próximo lote"), "#next"),
            move("click", t("Approve batch", "Aprovar lote"), "#approve"),
        ],
        t("Batch 42 approved", "Lote 42 aprovado"),
        expects=False,
        page="batch",
        language=language,
        via=via,
        request=t("Open the next batch, 42, and approve it.", "Abra o próximo lote, o 42, e aprove-o."),
        wanted=lambda params: Write("approve", "42"),
    )


def pay_balance(language: str, via: Via) -> Job:
    """A script cannot extract, so it is told the figure and checks it against the page before typing it."""
    t = in_language(language)
    thanks = t("Payment received", "Pagamento recebido")
    pay = move("click", t("Pay", "Pagar"), "#pay", expect={"text": thanks})
    return Job(
        page="bill",
        language=language,
        via=via,
        request=t("Pay the balance that the page shows as due.", "Pague o saldo devedor que a página mostra."),
        plan=[
            {"action": "extract", "target": t("Balance due", "Saldo devedor"), "output": "balance"},
            {"action": "fill", "target": t("Amount", "Valor"), "value": "{balance}"},
            pay.step,
        ],
        script=[
            ["expect_text", "#balance", "{due}"],
            ["fill", "#amount", "{due}"],
            pay.line(),
            ["expect_text", "#status", thanks],
        ],
        wanted=lambda params: Write("pay", CUSTOMER, {"amount": params["due"]}),
        learned_with={"due": "120.50"},
        run_with={"due": "86.40"},
    )


def sign_in(language: str, via: Via) -> Job:
    t = in_language(language)
    account = {"user": "nora.keane", "password": "kelp&tide 42/x"}
    return _job(
        [
            move("fill", t("Username", "Usuário"), "#user", "{user}"),
            move("fill", t("Password", "Senha"), "#password", "{password}"),
            move("click", t("Sign in", "Entrar"), "#sign-in"),
        ],
        t("Welcome back", "Que bom ver você"),
        expects=True,
        page="login",
        language=language,
        via=via,
        request=t("Sign in as {user}.", "Entre como {user}."),
        wanted=lambda params: Write("sign-in", "session", account),
        learned_with=account,
        run_with=account,
        secrets=["password"],
    )


def send_receipt(language: str, *, expects: bool = False) -> Job:
    t = in_language(language)
    return _job(
        [
            move("upload", t("Receipt", "Recibo"), "#receipt", "{folder}/receipt.txt"),
            move("click", t("Upload", "Enviar"), "#upload"),
        ],
        t("Receipt stored", "Recibo guardado"),
        expects,
        page="documents",
        language=language,
        via="multipart",
        request=t("Upload {folder}/receipt.txt as a receipt.", "Envie {folder}/receipt.txt como recibo."),
        wanted=lambda params: Write("upload", CUSTOMER, {"receipt": "receipt.txt"}),
    )


def download_statement() -> Job:
    step = move("download", "Download statement", "#statement", "{folder}/statement.csv")
    return Job(
        page="documents",
        language="en",
        via="multipart",
        request="Download the statement to {folder}/statement.csv.",
        plan=[step.step],
        script=[step.line()],
    )


def read_guests() -> Job:
    return Job(
        page="guests",
        language="pt",
        via="form",
        request="Leia a lista completa de convidados.",
        plan=[{"action": "extract", "target": "Convidados", "read": "list", "output": "guests"}],
        script=[["expect_count", "#guests li", str(len(GUESTS))]],
    )
