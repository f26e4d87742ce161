"""What the hire shop holds before any run."""

from attrs import frozen


@frozen
class Loan:
    id: int
    tool: str
    borrower: str


LOANS = (
    Loan(341, "Belt sander", "Hana Petrov"),
    Loan(346, "Tile cutter", "Luis Amaro"),
    Loan(352, "Post driver", "Hana Petrov"),
    Loan(358, "Wallpaper steamer", "Odile Marsh"),
    Loan(363, "Log splitter", "Luis Amaro"),
    Loan(369, "Pipe bender", "Odile Marsh"),
)
DUE = (LOANS[1], LOANS[4])
SUPPLIER_HIRES = (Loan(82, "Mini digger", "Calder Plant Ltd"), Loan(88, "Log splitter", "Calder Plant Ltd"))
"""What the shop itself has hired. The other party is the supplier."""
KITS = {"Bike repair": "21", "Garden party": "24", "Garden parties": "27", "Garden party XL": "29"}
BORROWER = {"holder": "Odile Marsh", "street": "6 Weir Row", "town": "Calder"}
GUARANTOR = {"holder": "Tomas Marsh", "street": "19 Kiln Lane", "town": "Calder"}
