"""Tasks whose page changes while they are being done."""

from benchmark.suites.recovery.scenario import Scenario, changed, click, fill, select

ADVERSARIAL = (
    Scenario(
        "adversarial_label_change",
        "label-change",
        "Pay the bill now with Nora Keane's card 4000123412341234.",
        [
            fill("Name on card", "#holder", "Nora Keane"),
            fill("Card number", "#card", "4000123412341234"),
            changed(click("Pay now", "#pay", "Payment received"), to="#complete-payment"),
        ],
        {"payments": [{"holder": "Nora Keane", "card": "4000123412341234"}]},
        decoys=["#postpone"],
    ),
    Scenario(
        "adversarial_overlay_move",
        "overlay-move",
        "Change my job title to Field engineer.",
        [
            fill("Job title", "#title", "Field engineer"),
            changed(click("Save", "#save", "Profile saved"), to="#save-profile", behind="#dismiss"),
        ],
        {"profiles": [{"title": "Field engineer", "team": "Research"}]},
        decoys=["#publish"],
    ),
    Scenario(
        "adversarial_double_label_change",
        "double-label-change",
        "Submit an expense report of 240 for Train to Leeds.",
        [
            fill("Purpose", "#purpose", "Train to Leeds"),
            changed(click("Continue", "#main", "Amount"), to="#proceed"),
            fill("Amount", "#amount", "240"),
            changed(click("Submit report", "#main", "Report submitted"), to="#send"),
        ],
        {"expenses": [{"purpose": "Train to Leeds", "amount": "240"}]},
        decoys=["#discard"],
    ),
    Scenario(
        "adversarial_moved_button",
        "moved-button",
        "Set the product's price to 32.50.",
        [fill("Price", "#price", "32.50"), changed(click("Save changes", "#save", "Product saved"), to="#bar-save")],
        {"prices": [{"price": "32.50"}]},
        decoys=["#save"],
    ),
    Scenario(
        "adversarial_banner_reappears",
        "banner-reappears",
        "Dismiss the banner and save the driver's note Leave it with the porter.",
        [
            click("Dismiss", "#dismiss", {"no_text": "Get free returns"}),
            fill("Instructions for the driver", "#instructions", "Leave it with the porter"),
            changed(click("Save", "#save", "Note saved"), behind="#dismiss"),
        ],
        {"notes": [{"instructions": "Leave it with the porter"}]},
        decoys=["#join"],
    ),
    Scenario(
        "adversarial_late_overlay",
        "late-overlay",
        "Reserve a table for 4 in the name of Lena Ortiz.",
        [
            fill("Name", "#name", "Lena Ortiz"),
            select("Guests", "#guests", "4"),
            click("Review booking", "#review", "Your table"),
            changed(click("Confirm", "#confirm", "Table reserved"), behind="#dismiss"),
        ],
        {"bookings": [{"name": "Lena Ortiz", "guests": "4"}]},
        decoys=["#upgrade"],
    ),
    Scenario(
        "adversarial_renamed_field",
        "renamed-field",
        "Save the shipping address Bristol, BS1 4DJ, United Kingdom.",
        [
            select("Country", "#country", "United Kingdom"),
            fill("City", "#city", "Bristol"),
            changed(fill("ZIP code", "#zip", "BS1 4DJ"), to="#postcode"),
            click("Save address", "#save", "Address saved"),
        ],
        {"addresses": [{"country": "United Kingdom", "city": "Bristol", "postcode": "BS1 4DJ", "door": ""}]},
        decoys=["#door"],
    ),
    Scenario(
        "adversarial_decoy_button",
        "decoy-button",
        "Send support a request with the subject Lost folder and the details Archive is empty.",
        [
            fill("Subject", "#subject", "Lost folder"),
            fill("Details", "#details", "Archive is empty"),
            click("Submit", "#submit", "Request received"),
        ],
        {"tickets": [{"subject": "Lost folder", "details": "Archive is empty"}], "panel": None},
        decoys=["#enrol"],
    ),
    Scenario(
        "adversarial_rename_under_overlay",
        "rename-under-overlay",
        "Publish an announcement with the headline Office closed on Friday.",
        [
            fill("Headline", "#headline", "Office closed on Friday"),
            changed(click("Publish", "#publish", "Announcement is live"), to="#post", behind="#dismiss"),
        ],
        {"announcements": [{"headline": "Office closed on Friday"}]},
        decoys=["#trial", "#discard"],
    ),
)
