"""Controls: business workflows, and a portal of several pages."""

from benchmark.suites.recovery.scenario import Scenario, click, fill, select

_OPEN_PROJECTS = click("Projects", "#to-projects", {"url": "portal-projects"}, "link")

BUSINESS = (
    Scenario(
        "crm_update",
        "deals",
        "Move the deal Corvid Labs renewal to Negotiation, with the next step Send revised quote.",
        [
            fill("Search deals", "#query", "Corvid", "searchbox"),
            click("Corvid Labs renewal", "[data-id='Corvid Labs renewal'] a", "Next step", "link"),
            select("Stage", "#stage", "Negotiation"),
            fill("Next step", "#step", "Send revised quote"),
            click("Update deal", "#update", "Deal updated"),
        ],
        {"updates": [{"deal": "Corvid Labs renewal", "stage": "Negotiation", "step": "Send revised quote"}]},
    ),
    Scenario(
        "vendor_application",
        "vendor",
        "Apply as Dunmore Freight, in Logistics, with tax number 50412; when refused, use 504120077.",
        [
            fill("Legal name", "#legal", "Dunmore Freight"),
            fill("Tax number", "#tax", "50412"),
            select("Category", "#category", "Logistics"),
            click("Review application", "#review", "A tax number has nine digits", outcome="rejected"),
            fill("Tax number", "#tax", "504120077"),
            click("Review application", "#review", "Check your application"),
            click("Submit application", "#submit", "Application received"),
        ],
        {"applications": [{"legal": "Dunmore Freight", "tax": "504120077", "category": "Logistics"}]},
    ),
    Scenario(
        "duplicate_lead",
        "leads",
        "Enter the referral Ivo Marsh as info@dunmore.example; as that is a duplicate, use ivo@dunmore.example.",
        [
            fill("Lead name", "#name", "Ivo Marsh"),
            fill("Email", "#email", "info@dunmore.example"),
            select("Source", "#source", "Referral"),
            click("Create lead", "#create", "A lead with this email already exists", outcome="rejected"),
            fill("Email", "#email", "ivo@dunmore.example"),
            click("Create lead", "#create", "Lead created"),
        ],
        {"leads": [{"name": "Ivo Marsh", "email": "ivo@dunmore.example", "source": "Referral"}]},
    ),
)

PORTAL = (
    Scenario(
        "drill_down",
        "portal",
        "Follow the Field trial milestone of project Beacon.",
        [
            _OPEN_PROJECTS,
            click("Beacon", "[data-id=Beacon] a", "Project Beacon", "link"),
            click("Field trial", "[data-id='Field trial'] a", "Field trial of Beacon", "link"),
            click("Follow milestone", "#follow", "You are following this milestone"),
        ],
        {"followed": [{"project": "Beacon", "milestone": "Field trial"}]},
    ),
    Scenario(
        "persistent_edit",
        "portal",
        "Make Nora Keane the owner of project Cinder, and see it in the list of projects.",
        [
            _OPEN_PROJECTS,
            click("Cinder", "[data-id=Cinder] a", "Project Cinder", "link"),
            fill("New owner", "#owner", "Nora Keane"),
            click("Assign owner", "#assign", "Owner assigned"),
            click("Projects", "#to-projects", {"cell": "Nora Keane", "row": "Cinder", "column": "Owner"}, "link"),
        ],
        {"owners": {"Cinder": "Nora Keane"}},
    ),
    Scenario(
        "dashboard_settings",
        "portal",
        "Have the portal greet me as Nora and use EUR, and see it on the dashboard.",
        [
            click("Preferences", "#to-preferences", "Greeting name", "link"),
            fill("Greeting name", "#name", "Nora"),
            select("Currency", "#currency", "EUR"),
            click("Save preferences", "#save", "Preferences saved"),
            click("Dashboard", "#to-dashboard", "Budgets are shown in EUR", "link"),
        ],
        {"preferences": {"name": "Nora", "currency": "EUR"}},
    ),
)
