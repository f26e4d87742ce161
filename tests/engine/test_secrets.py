"""Secrets reach the page that is meant to have them, and nothing else."""

import json
from urllib.parse import quote_plus

import pytest

from tests.engine.office import BLOCKED, DONE, REFUSED, click, data, fill, html, outcome
from tests.models.scripted import ScriptedModel

SECRET = 'tr0ub4dor &"é/3'
PASSWORD = "<label>Password <input id=password name=password type=password></label>"
LOG_IN = fill("Password", "{password}"), click("Log in")
_COUNT_RED_PIXELS = """async (bytes) => {
  const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
  const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const pixels = canvas.getImageData(0, 0, image.width, image.height).data;
  return pixels.filter((red, at) => at % 4 === 0 && red > pixels[at + 1] + 100).length;
}"""


def login(script="send('/session', {password: typed('password')})", id="enter"):
    return f'{PASSWORD}<button id={id} onclick="{script}">Log in</button>'


def shows(thing):
    return "tr0ub4dor" in (thing if isinstance(thing, str) else json.dumps(thing.to_dict())).casefold()


@pytest.mark.parametrize("secrets", [["password"], []], ids=["declared", "only typed into a password field"])
def test_a_password_that_the_server_echoes_is_in_no_result(office, secrets):
    office.task(*LOG_IN, secrets=secrets)
    office.answers["/session"] = data({"error": f"{SECRET} is wrong", "retry": f"/?p={quote_plus(SECRET)}"}, 401)
    result = office.run(login(), {"password": SECRET})
    assert outcome(result) == REFUSED and "*** is wrong" in result.error and not shows(result)


def test_a_secret_that_a_long_answer_is_cut_off_in_leaves_no_part_behind(office):
    office.task(*LOG_IN, secrets=["password"])
    office.answers["/session"] = html(f"{'x' * 289} {SECRET}", 400)
    result = office.run(login(), {"password": SECRET})
    assert outcome(result) == REFUSED and not shows(result)


def test_a_secret_is_in_no_lock_and_no_question_wherever_the_request_puts_it(office):
    script = "send('/session/key-' + typed('password') + '-x', {auth: 'ada:x' + typed('password'), op: 'OP'})"
    params = {"password": "tr0ub4dor.x"}
    office.learn(login(script.replace("OP", "enter")), *LOG_IN, params=params, secrets=["password"])
    assert not shows(office.lock.read_text())

    questions = []
    result = office.run(login(script.replace("OP", "purge"), "other"), params, approve=questions.append, heal=False)
    assert outcome(result) == BLOCKED and len(questions) == 1
    assert not shows(result) and not shows(questions[0])


def test_a_password_that_we_did_not_type_is_a_secret_too(office):
    filled = login().replace("type=password", "type=password value=tr0ub4dor")
    office.learn(f"{filled}<button>Forget tr0ub4dor</button>", click("Log in"))
    assert not shows(office.lock.read_text())

    office.task(click("Launch"))
    result = office.run()
    assert "Forget ***" in result.error and not shows(result)


def test_a_model_is_not_shown_a_password_that_we_did_not_type(office):
    office.learn("<button onclick=\"send('/keys', {})\">Zap</button>", click("Zap"))
    model = ScriptedModel({})
    buttons = "<button>Frob tr0ub4dor</button><button>Muse</button>"
    office.run(f"<input type=password value=tr0ub4dor aria-label=Key>{buttons}", model=model)
    assert "Frob" in model.prompts[0] and not shows(str(model.prompts))


def test_a_secret_is_typed_only_on_the_origins_that_the_file_names(office, other_site):
    other_site.pages["/"] = login("send('session', {password: typed('password')})")
    framed, params = f"<iframe src={other_site.base}/></iframe>", {"password": SECRET}
    office.task(*LOG_IN, secrets=["password"])
    assert office.run(framed, params).code == "secret_blocked"
    assert office.page.frames[1].input_value("#password") == ""

    office.task(*LOG_IN, secrets=["password"], origins=[other_site.base.removesuffix(other_site.prefix)])
    assert (outcome(office.run(framed, params)), other_site.paths) == (DONE, ["/session"])


def test_a_screenshot_paints_over_every_sight_of_a_secret(office, tmp_path):
    def red_pixels(result):
        return office.page.evaluate(_COUNT_RED_PIXELS, list(result.screenshot.read_bytes()))

    page = (
        "<label>Key <input style='color: red' oninput='echo.textContent = `Your key is ${this.value}`'></label>"
        "<p id=echo style='color: red'></p>"
    )
    steps = fill("Key", "{key}"), {"action": "expect", "expect": {"text": "Never"}}
    office.task(*steps)
    assert red_pixels(office.run(page, {"key": SECRET}, screenshots=tmp_path, timeout=0.5)) > 0
    office.task(*steps, secrets=["key"])
    assert red_pixels(office.run(page, {"key": SECRET}, screenshots=tmp_path, timeout=0.5)) == 0
