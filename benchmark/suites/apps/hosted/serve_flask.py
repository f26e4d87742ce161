"""Serves a small customer desk in Flask-Admin, with the Bootstrap release that the environment names."""

import os

import flask_admin
import hosting
from flask import Flask
from flask_admin.contrib.sqla import ModelView
from flask_sqlalchemy import SQLAlchemy

COMPANIES = ("Alder Foods", "Alder Freight", "Birch Labs", "Cedar Works")
CUSTOMERS = (
    ("Ana Lima", "ana@example.test", "Porto", "Alder Foods"),
    ("Ana Lima Costa", "costa@example.test", "Braga", "Birch Labs"),
    ("Ben Okafor", "ben@example.test", "Leeds", "Cedar Works"),
    ("Chen Wei", "chen@example.test", "Porto", "Alder Freight"),
    ("Dara Singh", "dara@example.test", "Dublin", "Birch Labs"),
    ("Dara Singhal", "singhal@example.test", "Leeds", "Alder Foods"),
    ("Eva Novak", "eva@example.test", "Brno", "Cedar Works"),
)

hosting.end_with_parent()
app = Flask(__name__)
app.config.update(
    SECRET_KEY=os.urandom(24).hex(),
    SQLALCHEMY_DATABASE_URI=f"sqlite:///{hosting.DATABASE}",
    SQLALCHEMY_TRACK_MODIFICATIONS=False,
)
db = SQLAlchemy(app)


class Company(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    name = db.Column(db.String(60), nullable=False)

    def __str__(self) -> str:
        return self.name


class Customer(db.Model):
    # An id is never used twice, so a record that was deleted and made again does not look unchanged.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id = db.Column(db.Integer, primary_key=True)
    name = db.Column(db.String(80), nullable=False)
    email = db.Column(db.String(80), nullable=False)
    city = db.Column(db.String(60))
    newsletter = db.Column(db.Boolean, default=False)
    company_id = db.Column(db.ForeignKey(Company.id))
    company = db.relationship(Company)


class Save(db.Model):
    """Shows a save that was repeated, or that changed nothing. It is not in the admin."""

    id = db.Column(db.Integer, primary_key=True)
    name = db.Column(db.String(80))


class LoggedView(ModelView):
    def on_model_change(self, form, model, is_created) -> None:
        db.session.add(Save(name=model.name))


class CustomerView(LoggedView):
    column_list = ("name", "email", "city", "company", "newsletter")
    column_default_sort = "name"
    column_searchable_list = ("name", "email")
    column_editable_list = ("city",)
    form_columns = ("name", "email", "city", "company", "newsletter")


def make_admin(bootstrap: str):
    if flask_admin.__version__.startswith("1."):
        return flask_admin.Admin(app, name="Customer desk", template_mode=f"bootstrap{bootstrap}")
    from flask_admin.theme import Bootstrap4Theme

    return flask_admin.Admin(app, name="Customer desk", theme=Bootstrap4Theme())


def seed() -> None:
    db.create_all()
    companies = {name: Company(name=name) for name in COMPANIES}
    db.session.add_all(companies.values())
    for name, email, city, company in CUSTOMERS:
        db.session.add(Customer(name=name, email=email, city=city, company=companies[company]))
    db.session.commit()


with app.app_context():
    seed()
    admin = make_admin(os.environ["HOSTED_BOOTSTRAP"])
    admin.add_view(CustomerView(Customer, db.session, name="Customers"))
    admin.add_view(LoggedView(Company, db.session, name="Companies"))
hosting.serve(app)
