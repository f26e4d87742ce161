from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models


def say(english: str, portuguese: str) -> str:
    """A localised site translates its own labels as well as Django's."""
    return portuguese if settings.LANGUAGE_CODE == "pt-br" else english


class Category(models.Model):
    name = models.CharField(say("name", "nome"), max_length=60)
    discount = models.PositiveIntegerField(say("discount", "desconto"), default=0)

    class Meta:
        ordering = ("name",)
        verbose_name = say("category", "categoria")
        verbose_name_plural = say("categories", "categorias")

    def __str__(self) -> str:
        return self.name


class Product(models.Model):
    STATUSES = (
        ("draft", say("Draft", "Rascunho")),
        ("published", say("Published", "Publicado")),
        ("retired", say("Retired", "Descontinuado")),
    )

    name = models.CharField(say("name", "nome"), max_length=80)
    sku = models.CharField("SKU", max_length=20)
    price = models.DecimalField(say("price", "preço"), max_digits=8, decimal_places=2)
    category = models.ForeignKey(Category, models.PROTECT, verbose_name=say("category", "categoria"))
    status = models.CharField(say("status", "situação"), max_length=12, choices=STATUSES, default="draft")
    featured = models.BooleanField(say("featured", "em destaque"), default=False)
    notes = models.TextField(say("notes", "observações"), blank=True)

    class Meta:
        ordering = ("name",)
        verbose_name = say("product", "produto")
        verbose_name_plural = say("products", "produtos")

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if owner := Product.objects.filter(sku=self.sku).exclude(pk=self.pk).first():
            raise ValidationError({"sku": say(f"This SKU belongs to {owner}.", f"Este SKU pertence a {owner}.")})


class Visit(models.Model):
    """An admin page as it was served. It is not shown in the admin."""

    listed = models.TextField()
    refused = models.TextField()
