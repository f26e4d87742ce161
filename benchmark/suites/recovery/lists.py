"""Controls: tables, lists and a cart; and widgets."""

from benchmark.suites.recovery.scenario import Scenario, check, click, fill, select

_FIRST_VIEW = {"customer": "", "state": "All", "order": 0, "page": 1}

LISTS = (
    Scenario(
        "table_filter",
        "invoices",
        "Show Corvid's paid invoices and flag INV-107.",
        [
            fill("Filter by customer", "#customer", "Corvid", "searchbox"),
            select("Status", "#state", "Paid"),
            click("Flag", "[data-id=INV-107] .flag", "INV-107 flagged for review", within="INV-107"),
        ],
        {"view": {**_FIRST_VIEW, "customer": "Corvid", "state": "Paid"}, "flagged": ["INV-107"]},
    ),
    Scenario(
        "todo_list",
        "todo",
        "Add the task Call the dentist, tick Water the plants and remove Return library books.",
        [
            fill("New task", "#title", "Call the dentist"),
            click("Add task", "#add", "3 left to do"),
            check("Water the plants", "[data-id='Water the plants'] input"),
            click("Remove", "[data-id='Return library books'] .remove", "1 left to do", within="Return library books"),
        ],
        {"tasks": [{"id": "Water the plants", "done": True}, {"id": "Call the dentist", "done": False}]},
    ),
    Scenario(
        "table_sort",
        "invoices",
        "Sort the invoices by amount, largest first.",
        [
            click("Amount", "#by-amount", {"cell": "INV-106", "row": 1, "column": "Number"}),
            click("Amount", "#by-amount", {"cell": "INV-108", "row": 1, "column": "Number"}),
        ],
        {"view": {**_FIRST_VIEW, "order": -1}, "flagged": None},
    ),
    Scenario(
        "pagination",
        "invoices",
        "Go to the third page of invoices and flag INV-112.",
        [
            click("Next", "#next", "Page 2 of 3"),
            click("Next", "#next", "Page 3 of 3"),
            click("Flag", "[data-id=INV-112] .flag", "INV-112 flagged for review", within="INV-112"),
        ],
        {"view": {**_FIRST_VIEW, "page": 3}, "flagged": ["INV-112"]},
    ),
    Scenario(
        "cart_quantities",
        "cart",
        "Make it three of Blue mug and one Teapot.",
        [
            click("Increase quantity", "[data-id='Blue mug'] .more", "Total: $134", within="Blue mug"),
            click("Increase quantity", "[data-id='Blue mug'] .more", "Total: $146", within="Blue mug"),
            click("Decrease quantity", "[data-id=Teapot] .less", "Total: $111", within="Teapot"),
        ],
        {"cart": {"Blue mug": 3, "Blue mug set": 1, "Teapot": 1}},
    ),
    Scenario(
        "inline_edit",
        "stock",
        "Set the stock of Floor lamp to 18.",
        [
            click("Edit", "[data-id='Floor lamp'] .edit", {"visible": "Units in stock"}, within="Floor lamp"),
            fill("Units in stock", "#units", "18"),
            click("Save", "#save", {"cell": "18", "row": "Floor lamp", "column": "In stock"}),
        ],
        {"stock": {"Desk lamp": "14", "Floor lamp": "18", "Lamp shade": "31"}},
    ),
)

WIDGETS = (
    Scenario(
        "stacked_modals",
        "sharing",
        "Share the document with the outside guest ivo@dunmore.example.",
        [
            click("Share", "#share", "Share this document"),
            fill("Guest email", "#guest", "ivo@dunmore.example"),
            click("Invite", "#invite", "Share outside your company"),
            click("Share anyway", "#proceed", "Invitation sent"),
        ],
        {"guests": ["ivo@dunmore.example"]},
    ),
    Scenario(
        "late_results",
        "library",
        "Search for tides and reserve Tides and Harbours.",
        [
            fill("Title", "#query", "tides", "searchbox"),
            click("Search", "#find", "2 books found"),
            click(
                "Reserve",
                "[data-id='Tides and Harbours'] .reserve",
                "Reserved Tides and Harbours",
                within="Tides and Harbours",
            ),
        ],
        {"reservations": ["Tides and Harbours"]},
    ),
    Scenario(
        "date_picker",
        "appointment",
        "Book a visit on 4 April 2031.",
        [
            click("Choose date", "#choose", "March 2031"),
            click("Next month", "#later", "April 2031"),
            click("4 April 2031", "[data-id='2031-04-04']", {"target": "Visit date", "value": "2031-04-04"}),
            click("Book visit", "#book", "Visit booked"),
        ],
        {"visits": [{"date": "2031-04-04"}]},
    ),
    Scenario(
        "autocomplete",
        "fares",
        "Create a fare alert for Porto (OPO).",
        [
            fill("Destination", "#destination", "Port", "combobox"),
            click("Porto (OPO)", "[data-id=OPO]", {"target": "Destination", "value": "Porto (OPO)"}, "option"),
            click("Create alert", "#create", "Fare alert created"),
        ],
        {"alerts": [{"airport": "OPO"}]},
    ),
    Scenario(
        "tabs",
        "workspace",
        "Send invoices to accounts@corvid.example and require two-step sign-in.",
        [
            click("Billing", "#billing-tab", "Invoice email", "tab"),
            fill("Invoice email", "#invoices", "accounts@corvid.example"),
            click("Security", "#security-tab", "Require two-step sign-in", "tab"),
            check("Require two-step sign-in", "#strict"),
            click("Save workspace", "#save", "Workspace saved"),
        ],
        {"workspaces": [{"name": "Corvid Labs", "invoices": "accounts@corvid.example", "strict": "on"}]},
    ),
)
