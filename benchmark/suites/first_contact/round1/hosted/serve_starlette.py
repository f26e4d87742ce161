"""Serves the stockroom of a small shop in starlette-admin."""

import socket
from html import escape
from typing import Any

import uvicorn
from shared import hosting
from sqlalchemy import Boolean, Column, ForeignKey, Integer, String, create_engine
from sqlalchemy.orm import Session, declarative_base, relationship
from starlette.applications import Starlette
from starlette.requests import Request
from starlette_admin.contrib.sqla import Admin, ModelView

SUPPLIERS = ("Alder Ceramics", "Alder Textiles", "Birch Glass", "Cedar Paper")
PRODUCTS = (
    ("Blue mug", "MUG-01", 46, "Alder Ceramics"),
    ("Blue mug XL", "MUG-02", 19, "Alder Ceramics"),
    ("Glass jar", "JAR-01", 73, "Birch Glass"),
    ("Glass jar with lid", "JAR-02", 28, "Birch Glass"),
    ("Linen towel", "TWL-01", 135, "Alder Textiles"),
    ("Linen towel set", "TWL-02", 52, "Alder Textiles"),
    ("Notebook", "NTB-01", 210, "Cedar Paper"),
    ("Notebook A5", "NTB-02", 64, "Cedar Paper"),
)

Base = declarative_base()


class Named(Base):
    __abstract__ = True
    # An id is never used twice, so a record that was deleted and made again does not look unchanged.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id = Column(Integer, primary_key=True)
    name = Column(String(80), nullable=False)

    def __admin_repr__(self, request: Request) -> str:
        return self.name

    def __admin_select2_repr__(self, request: Request) -> str:
        return f"<span>{escape(self.name)}</span>"


class Supplier(Named):
    __tablename__ = "supplier"


class Product(Named):
    __tablename__ = "product"

    code = Column(String(20), nullable=False)
    stock = Column(Integer, nullable=False)
    featured = Column(Boolean, default=False)
    supplier_id = Column(ForeignKey("supplier.id"))
    supplier = relationship(Supplier)


class Transfer(Named):
    __tablename__ = "transfer"

    quantity = Column(Integer, nullable=False)


class Save(Named):
    """Shows a save that was repeated, or that changed nothing. It is not in the admin."""

    __tablename__ = "save"


class LoggedView(ModelView):
    async def validate(self, request: Request, data: dict[str, Any]) -> None:
        await super().validate(request, data)
        request.state.session.add(Save(name=data.get("name") or ""))


class ProductView(LoggedView):
    fields = ("id", "name", "code", "stock", "supplier", "featured")


class SupplierView(LoggedView):
    fields = ("id", "name")


class TransferView(LoggedView):
    fields = ("id", "name", "quantity")


def seed(session: Session) -> None:
    suppliers = {name: Supplier(name=name) for name in SUPPLIERS}
    session.add_all(suppliers.values())
    for name, code, stock, supplier in PRODUCTS:
        session.add(Product(name=name, code=code, stock=stock, supplier=suppliers[supplier]))
    session.add(Transfer(name="Spring fair", quantity=30))
    session.commit()


def main() -> None:
    hosting.end_with_parent()
    engine = create_engine(f"sqlite:///{hosting.DATABASE}", connect_args={"check_same_thread": False})
    Base.metadata.create_all(engine)
    with Session(engine) as session:
        seed(session)
    admin = Admin(engine, title="Stockroom")
    for view in (ProductView(Product), SupplierView(Supplier), TransferView(Transfer)):
        admin.add_view(view)
    app = Starlette()
    admin.mount_to(app)
    listener = socket.create_server(("127.0.0.1", 0))
    hosting.announce(listener.getsockname()[1])
    config = uvicorn.Config(app, log_level="warning", headers=[("Content-Security-Policy", hosting.POLICY)])
    uvicorn.Server(config).run([listener])


main()
