"""How a business has set up its helpdesk: products, confidence bands, tools and runbooks."""

from typing import Annotated, Literal

from msgspec import Meta, field

from deskbell.helpdesk.runbook import Runbook, ValueName
from deskbell.tenants.profile import Described, Key, Line, Name, Paragraph, Phrases
from deskbell.tools.policy import DeclaredRisk

Share = Annotated[float, Meta(ge=0, le=1)]
Fields = Annotated[dict[ValueName, Literal["text", "number", "boolean"]], Meta(max_length=20)]


class Product(Described, frozen=True, kw_only=True):
    key: Key
    name: Name
    """As in the `product` of knowledge entries."""
    aliases: Phrases = ()


class ForCases(Described, frozen=True, kw_only=True):
    """A part left out rules nothing out."""

    product: Key | None = None
    category: Name | None = None

    def covers(self, product: str | None, category: str) -> bool:
        return (
            self.product in (None, product) and (self.category or category).casefold() == category.casefold()
        )


class Band(ForCases, frozen=True, kw_only=True):
    high: Share = 0.7
    """From here the agent goes ahead."""
    low: Share = 0.15
    """Under this it escalates. In between it asks."""


class PersonRule(ForCases, frozen=True, kw_only=True):
    phrases: Phrases = ()


class HttpTool(Described, frozen=True, kw_only=True):
    key: Key
    name: Name
    """What it does, as visitors are told it: "Check the export"."""
    description: Paragraph | None = None
    url: Line
    input: Fields = field(default_factory=dict)
    output: Fields = field(default_factory=dict)
    permission: Literal["signed_in", "anyone"] = "signed_in"
    risk: DeclaredRisk = "high"
    products: tuple[Key, ...] = ()
    seconds: Annotated[float, Meta(gt=0, le=20)] = 10


class Helpdesk(Described, frozen=True, kw_only=True):
    enabled: bool = True
    products: Annotated[tuple[Product, ...], Meta(max_length=50)] = ()
    bands: Annotated[tuple[Band, ...], Meta(max_length=100)] = ()
    needs_a_person: Annotated[tuple[PersonRule, ...], Meta(max_length=100)] = ()
    tools: Annotated[tuple[HttpTool, ...], Meta(max_length=100)] = ()
    runbooks: Annotated[tuple[Runbook, ...], Meta(max_length=200)] = ()

    def product(self, key_or_name: str | None) -> Product | None:
        wanted = (key_or_name or "").casefold()
        return next((each for each in self.products if wanted in (each.key, each.name.casefold())), None)

    def tool(self, key: str | None) -> HttpTool | None:
        return next((each for each in self.tools if each.key == key), None)

    def band_for(self, product: str | None, category: str) -> Band:
        """The most particular one: a category says more than a product."""
        fitting = [band for band in self.bands if band.covers(product, category)]
        return max(fitting, key=lambda band: (bool(band.category), bool(band.product)), default=Band())
