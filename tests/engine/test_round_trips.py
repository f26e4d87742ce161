"""What makes a replay fast must not change what it sees."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from anchor.browser import probe
from anchor.browser.driver import AsyncDriver, SyncDriver, complete
from anchor.browser.tab import Tab
from tests.engine.office import DONE, NAME, Response, fill, outcome, step


@pytest.fixture
def calls(monkeypatch):
    """The method and the size of each call to Playwright."""
    made, call = [], SyncDriver.call

    def counted(driver, owner, method, /, *args, **options):
        made.append((method, sum(len(each) for each in args if isinstance(each, str))))
        return call(driver, owner, method, *args, **options)

    monkeypatch.setattr(SyncDriver, "call", counted)
    monkeypatch.setattr(probe, "_FRESH_SECONDS", 60)  # On a busy machine an answer may wait for longer than it should.
    return made


def test_a_replayed_step_takes_few_round_trips_and_none_of_the_rare_script(office, calls):
    def count(boxes):
        page = "".join(f"<label><input type=checkbox>Box {letter}</label>" for letter in boxes)
        office.lock.unlink(missing_ok=True)
        office.learn(page, *(step("check", f"Box {letter}") for letter in boxes))
        calls.clear()
        assert outcome(office.run()) == DONE
        assert sum(size for _, size in calls) < 200_000
        return len(calls)

    assert count("ABCD") - count("A") <= 3 * 6


def test_an_answer_that_came_ahead_is_dropped_once_anything_is_done(office, calls, monkeypatch):
    office.pages["/"] = NAME
    office.page.goto(office.base)
    office.page.focus("#name")
    tab = Tab(office.page, timeout=10)
    [field] = complete(tab.observe()).controls

    async def read_after(*meanwhile):
        await tab.settle(quiet=False, ahead=[("readValue", field.node)])
        for each in meanwhile:
            await each
        calls.clear()
        return (await tab.on(field.key, "readValue"))["value"], len(calls)

    assert complete(read_after()) == ("", 0)
    assert complete(read_after(tab.pause())) == ("", 1)
    assert complete(read_after(tab.drive(office.page.keyboard, "insert_text", "Ada"))) == ("Ada", 1)
    monkeypatch.setattr(probe, "_FRESH_SECONDS", 0)
    assert complete(read_after()) == ("Ada", 1)
    complete(tab.close())


def test_the_rare_parts_load_under_a_strict_policy_and_know_the_nodes_seen_before(office):
    table = "<h1>Members</h1><table><tr><th>Name<th>Town<tr><td>Zoë<td>Århus<tr><td>Ada<td>Colne</table>"
    policy = "default-src 'none'; require-trusted-types-for 'script'"
    office.task(step("extract", "Members", read="table", output="rows"))
    result = office.run(
        Response(table, 200, {"Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": policy})
    )
    assert result.outputs == {"rows": [{"Name": "Zoë", "Town": "Århus"}, {"Name": "Ada", "Town": "Colne"}]}


def test_each_half_of_the_script_uses_only_what_it_is_given():
    usual, rare = (re.sub(r"(?m)^\s*//.*", "", probe._source(*parts)) for parts in (probe._PARTS, probe._RARE_PARTS))

    def borrowed(source, other, kinds):
        declared = set(re.findall(rf"(?m)^(?:{kinds}) (\w+)", other))
        return declared & set(re.findall(r"\w+", source)) - set(re.findall(r"(?:const|let) (\w+)", source))

    assert borrowed(usual, rare, "const|let|function|async function") == set()
    assert borrowed(rare, usual, "let") == set()
    assert not re.search(r"(?m)^const [\[{]", usual)


@pytest.mark.parametrize("is_async", [False, True], ids=["sync", "async"])
def test_works_done_together_overlap_and_all_end_before_an_error_is_raised(office, is_async):
    driver, order = AsyncDriver() if is_async else SyncDriver(office.page), []

    async def work(name, seconds):
        order.append(f"{name} began")
        await driver.sleep(seconds)
        order.append(f"{name} ended")
        if name == "second":
            raise LookupError(name)

    both = driver.together(work("first", 0.05), work("second", 0))
    with pytest.raises(LookupError, match="second"), ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, both).result() if is_async else complete(both)
    assert order == ["first began", "second began", "second ended", "first ended"]


@pytest.mark.parametrize(("password", "keys"), [("4071", 4), ("ab-407152", 0)])
def test_only_a_password_of_digits_is_typed_key_by_key(office, password, keys):
    field = "<label>Password <input type=password></label><script>keys = 0; onkeydown = () => keys++</script>"
    office.learn(field, fill("Password", password))
    assert (office.page.input_value("input"), office.page.evaluate("keys")) == (password, keys)
