"""Controls: forms and wizards."""

from benchmark.suites.recovery.scenario import Scenario, check, click, fill, select, uncheck

FORMS = (
    Scenario(
        "login",
        "login",
        "Sign in as nora@harbor.example.",
        [
            fill("Email", "#email", "nora@harbor.example"),
            fill("Password", "#password", "{password}"),
            click("Sign in", "#sign-in", "Welcome back"),
        ],
        {"sessions": [{"email": "nora@harbor.example"}]},
        params={"password": "tide-pool-42"},
        secrets=["password"],
    ),
    Scenario(
        "three_step_account",
        "account",
        "Create an account for Nora Keane (nora@corvid.example) of Corvid Labs, a team of 11-50, accepting the terms.",
        [
            fill("Full name", "#name", "Nora Keane"),
            fill("Work email", "#email", "nora@corvid.example"),
            click("Continue", "#to-team", "Step 2 of 3"),
            fill("Company", "#company", "Corvid Labs"),
            select("Team size", "#size", "11-50"),
            click("Continue", "#to-review", "Step 3 of 3"),
            check("I accept the terms of service", "#terms"),
            click("Create account", "#create", "Your account is ready"),
        ],
        {
            "accounts": [
                {"name": "Nora Keane", "email": "nora@corvid.example", "company": "Corvid Labs", "size": "11-50"}
            ]
        },
    ),
    Scenario(
        "settings",
        "settings",
        "Set my display name to Nora K and my time zone to Lisbon; turn the weekly digest on and product offers off.",
        [
            fill("Display name", "#display", "Nora K"),
            select("Time zone", "#zone", "Lisbon"),
            check("Weekly digest", "#digest"),
            uncheck("Product offers", "#offers"),
            click("Save settings", "#save", "Settings saved"),
        ],
        {"settings": [{"display": "Nora K", "zone": "Lisbon", "digest": "on"}]},
    ),
    Scenario(
        "checkout",
        "checkout",
        "Order the cart for Ivo Marsh, 8 Quay Lane, Bristol, by express shipping.",
        [
            fill("Recipient", "#recipient", "Ivo Marsh"),
            fill("Street address", "#street", "8 Quay Lane"),
            fill("City", "#city", "Bristol"),
            check("Express", "#express", "radio"),
            click("Place order", "#place", "Thank you for your order"),
        ],
        {"orders": [{"recipient": "Ivo Marsh", "street": "8 Quay Lane", "city": "Bristol", "shipping": "express"}]},
    ),
    Scenario(
        "validation_errors",
        "registration",
        "Register Lena Ortiz as lena@rivers for 9 seats; when refused, use lena@rivers.example and 2 seats.",
        [
            fill("Attendee name", "#name", "Lena Ortiz"),
            fill("Email", "#email", "lena@rivers"),
            fill("Seats", "#seats", "9"),
            click("Register", "#register", "Enter a complete email address", outcome="rejected"),
            fill("Email", "#email", "lena@rivers.example"),
            fill("Seats", "#seats", "2"),
            click("Register", "#register", "You are registered"),
        ],
        {"registrations": [{"name": "Lena Ortiz", "email": "lena@rivers.example", "seats": "2"}]},
    ),
    Scenario(
        "revealing_toggles",
        "delivery",
        "Send it as a gift with the message Happy birthday, and text updates to 5550142.",
        [
            check("This is a gift", "#gift"),
            fill("Gift message", "#message", "Happy birthday"),
            check("Text me updates", "#texts"),
            fill("Mobile number", "#mobile", "5550142"),
            click("Save options", "#save", "Delivery options saved"),
        ],
        {"options": [{"gift": "on", "message": "Happy birthday", "texts": "on", "mobile": "5550142"}]},
    ),
    Scenario(
        "wizard_back",
        "subscription",
        "Review the Team plan for 5 seats, go back, and subscribe with 8 seats instead.",
        [
            select("Plan", "#plan", "Team"),
            fill("Seats", "#seats", "5"),
            click("Next", "#next", "Team plan for 5 people"),
            click("Back", "#back", "Choose a plan"),
            fill("Seats", "#seats", "8"),
            click("Next", "#next", "Team plan for 8 people"),
            click("Subscribe", "#subscribe", "Subscription started"),
        ],
        {"subscriptions": [{"plan": "Team", "seats": "8"}]},
    ),
    Scenario(
        "dependent_dropdowns",
        "pickup",
        "Save Braga, in Norte, Portugal, as my pickup point.",
        [
            select("Country", "#country", "Portugal"),
            select("Region", "#region", "Norte"),
            select("City", "#city", "Braga"),
            click("Save pickup point", "#save", "Pickup point saved"),
        ],
        {"pickups": [{"country": "Portugal", "region": "Norte", "city": "Braga"}]},
    ),
    Scenario(
        "accordion",
        "staff",
        "Save Sam as my preferred name and Tola Adeyemi as my emergency contact.",
        [
            click("Personal details", "#open-personal", "Preferred name"),
            fill("Preferred name", "#preferred", "Sam"),
            click("Emergency contact", "#open-emergency", "Contact name"),
            fill("Contact name", "#contact", "Tola Adeyemi"),
            click("Save record", "#save", "Record saved"),
        ],
        {"records": [{"preferred": "Sam", "contact": "Tola Adeyemi"}]},
    ),
    Scenario(
        "four_box_code",
        "code",
        "Verify this device with the code 4827.",
        [
            *(fill(f"Digit {place}", f"#digit-{place}", digit) for place, digit in enumerate("4827", 1)),
            click("Verify", "#verify", "Device verified"),
        ],
        {"codes": ["4827"]},
    ),
)
