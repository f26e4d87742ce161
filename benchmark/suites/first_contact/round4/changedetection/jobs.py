"""Price-watching tasks, written against changedetection.io 0.39.22.1."""

from __future__ import annotations

from benchmark.suites.apps.changes import added, changed
from benchmark.suites.apps.family import Job, step
from benchmark.suites.first_contact.round4.changedetection.server import ChangeDetection
from benchmark.suites.first_contact.round4.codegen import nth, role, text

_SAVE_PLAN = step("click", "Save", expect={"text": "Updated watch"})
_SAVE_SCRIPT = (("click", role("button", "Save"), None), ("expect_text", text("Updated watch."), "Updated watch"))

_CREATE: Job[ChangeDetection] = Job(
    id="changedetection-add-watch",
    request='Add a watch for {base}/shop/{product} in the group "{group}".',
    path="/",
    params={"product": "kettle", "group": "kitchen"},
    later_params={"product": "stapler", "group": "office"},
    plan=(
        step("fill", "URL", "{base}/shop/{product}"),
        step("fill", "watch group", "{group}"),
        step("click", "Watch", expect={"text": "Watch added"}),
    ),
    script=(
        ("fill", role("textbox", "URL"), "{base}/shop/{product}"),
        ("fill", role("textbox", "Group tag"), "{group}"),
        ("click", role("button", "Watch") + '[description="Watch this URL!"i]', None),
        ("expect_text", "body", "Watch added"),
    ),
    wanted=(added("watch", "{base}/shop/{product}", tags="{group}"),),
)

_EDIT: Job[ChangeDetection] = Job(
    id="changedetection-rename-watch",
    request='Change the title of the watch "Desk lamp" to "{title}".',
    path="/",
    params={"title": "Reading lamp"},
    later_params={"title": "Study lamp"},
    plan=(step("click", "Edit", within="Desk lamp"), step("fill", "Title", "{title}"), _SAVE_PLAN),
    script=(
        ("click", nth(role("link", "Edit"), 2), None),
        ("fill", role("textbox", "Title"), "{title}"),
        *_SAVE_SCRIPT,
    ),
    wanted=(changed("watch", "{base}/shop/desk-lamp", "title", "{title}"),),
)

_PAUSE: Job[ChangeDetection] = Job(
    id="changedetection-pause-watch",
    request='Pause the checks of the watch "Rain jacket".',
    path="/",
    plan=(step("click", "Pause checks", within="Rain jacket", expect={"visible": "UnPause checks"}),),
    script=(
        ("click", nth(role("link", "Pause checks"), 4), None),
        ("expect_count", role("link", "UnPause checks"), "1"),
    ),
    wanted=(changed("watch", "{base}/shop/rain-jacket", "paused", True),),
)

_BLOCK_PRICE: Job[ChangeDetection] = Job(
    id="changedetection-block-price",
    request='Read the price in the preview of the watch "Coffee grinder", and make that watch block change detection '
    "while its page has that number, entered alone.",
    path="/",
    plan=(
        step("click", "Preview", within="Coffee grinder"),
        step("extract", "Price", output="price"),
        step("click", "Edit"),
        step("click", "Filters & Triggers"),
        step("fill", "Block change-detection if text matches", "{price}"),
        _SAVE_PLAN,
    ),
    script=(
        ("click", nth(role("link", "Preview"), 0), None),
        ("click", text("Price:"), None),
        ("click", role("link", "EDIT", exact=True), None),
        ("click", role("link", "Filters & Triggers"), None),
        ("fill", role("textbox", "Block change-detection if"), "74.50"),
        *_SAVE_SCRIPT,
    ),
    wanted=(changed("watch", "{base}/shop/coffee-grinder", "text_should_not_be_present", "74.50"),),
)

JOBS = (_CREATE, _EDIT, _PAUSE, _BLOCK_PRICE)
