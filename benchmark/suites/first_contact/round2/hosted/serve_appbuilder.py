"""Serves a small register of company equipment in Flask-AppBuilder."""

# The framework takes its settings as lists on the class.
# ruff: noqa: RUF012

import os

import flask_appbuilder
from flask import Flask
from flask_appbuilder import AppBuilder, Model, ModelView
from flask_appbuilder.models.sqla.interface import SQLAInterface
from flask_sqlalchemy import SQLAlchemy
from shared import hosting
from sqlalchemy import Boolean, Column, ForeignKey, Integer, String, Text
from sqlalchemy.orm import relationship

OFFICES = (("Harbour House", "Leith"), ("Harbour House Annex", "Leith"), ("Mill Lane", "York"), ("Old Yard", "Bath"))
ASSETS = (
    ("Camera kit", "CK-2210", 1340, "Mill Lane"),
    ("Camera kit mini", "CK-2287", 615, "Old Yard"),
    ("Label printer", "LP-0415", 185, "Harbour House"),
    ("Label printer XL", "LP-0466", 290, "Harbour House Annex"),
    ("Projector", "PJ-7031", int(os.environ["HOSTED_PROJECTOR_PRICE"]), "Old Yard"),
    ("Projector screen", "PJ-7090", 145, "Old Yard"),
    ("Standing desk", "SD-1152", 520, "Mill Lane"),
    ("Standing desk frame", "SD-1178", 330, "Harbour House"),
)
# An id is never used twice, so a record that was deleted and made again does not look unchanged.
FRESH_IDS = ({"sqlite_autoincrement": True},)


class Office(Model):
    __tablename__ = "office"

    id = Column(Integer, primary_key=True)
    name = Column(String(60), nullable=False)
    city = Column(String(60))

    def __repr__(self) -> str:
        return self.name


class Asset(Model):
    __tablename__ = "asset"
    __table_args__ = FRESH_IDS

    id = Column(Integer, primary_key=True)
    name = Column(String(80), nullable=False)
    serial_number = Column(String(20), nullable=False)
    purchase_price = Column(Integer)
    office_id = Column(Integer, ForeignKey("office.id"), nullable=False)
    office = relationship(Office)
    insured = Column(Boolean, default=False)
    notes = Column(Text, default="")

    def __repr__(self) -> str:
        return self.name


class Claim(Model):
    __tablename__ = "claim"
    __table_args__ = FRESH_IDS

    id = Column(Integer, primary_key=True)
    name = Column(String(80), nullable=False)
    amount = Column(Integer, nullable=False)


class Save(Model):
    """Shows a save that was repeated, or that changed nothing. It has no view."""

    __tablename__ = "save"

    id = Column(Integer, primary_key=True)
    name = Column(String(80))


class LoggedView(ModelView):
    base_order = ("name", "asc")

    def post_add(self, item: Model) -> None:
        db.session.add(Save(name=item.name))
        db.session.commit()

    post_update = post_add


class AssetView(LoggedView):
    datamodel = SQLAInterface(Asset)
    list_columns = ["name", "serial_number", "office", "insured"]
    add_columns = edit_columns = show_columns = [
        "name",
        "serial_number",
        "purchase_price",
        "office",
        "insured",
        "notes",
    ]


class OfficeView(LoggedView):
    datamodel = SQLAInterface(Office)
    list_columns = ["name", "city"]


class ClaimView(LoggedView):
    datamodel = SQLAInterface(Claim)
    label_columns = {"name": "Subject"}
    list_columns = add_columns = edit_columns = ["name", "amount"]


def open_database(app: Flask) -> SQLAlchemy:
    if hasattr(flask_appbuilder, "SQLA"):
        return flask_appbuilder.SQLA(app)
    from flask_appbuilder.models.sqla.base import SQLA

    return SQLA(app)


def seed(builder: AppBuilder) -> None:
    Model.metadata.create_all(db.engine)
    offices = {name: Office(name=name, city=city) for name, city in OFFICES}
    db.session.add_all(offices.values())
    for name, serial_number, price, office in ASSETS:
        db.session.add(Asset(name=name, serial_number=serial_number, purchase_price=price, office=offices[office]))
    db.session.add(Claim(name="Cracked tablet", amount=210))
    db.session.commit()
    role = builder.sm.find_role("Admin")
    builder.sm.add_user(os.environ["HOSTED_USERNAME"], "Mara", "Quinn", "mara@example.test", role, hosting.PASSWORD)


hosting.end_with_parent()
app = Flask(__name__)
app.config.update(
    APP_NAME="Equipment register",
    SECRET_KEY=os.urandom(24).hex(),
    SQLALCHEMY_DATABASE_URI=f"sqlite:///{hosting.DATABASE}",
    SQLALCHEMY_TRACK_MODIFICATIONS=False,
)
with app.app_context():
    db = open_database(app)
    builder = AppBuilder(app, db.session)
    builder.add_view(AssetView, "Assets", icon="fa-laptop", category="Equipment")
    builder.add_view(OfficeView, "Offices", icon="fa-building", category="Equipment")
    builder.add_view(ClaimView, "Claims", icon="fa-umbrella", category="Insurance")
    seed(builder)
hosting.serve(app)
