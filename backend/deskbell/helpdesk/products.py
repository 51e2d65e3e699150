"""Which product a chat is about, and so which entries are searched."""

from msgspec.structs import replace

from deskbell.helpdesk.settings import Helpdesk, Product
from deskbell.knowledge.entry import Scope
from deskbell.understanding.spotting import longest_said, telling_words


def product_named(helpdesk: Helpdesk, text: str) -> str | None:
    """The only one that there is, or the only one that the text names."""
    fitting = _products_in(helpdesk, text) or helpdesk.products
    return str(fitting[0].key) if len(fitting) == 1 else None


def _products_in(helpdesk: Helpdesk, text: str) -> list[Product]:
    words = telling_words(text) if helpdesk.products else ""
    return [each for each in helpdesk.products if longest_said(words, (each.name, *each.aliases))]


def scope_of(helpdesk: Helpdesk, page: Scope, product: str | None, text: str = "") -> Scope:
    """The product that the text names, else the case's, else the page's. Another product is off the page."""
    named, on_page = _products_in(helpdesk, text), helpdesk.product(page.product)
    meant = named[0] if len(named) == 1 else helpdesk.product(product) or on_page
    if not meant:
        return page
    return replace(page, product=meant.name) if meant == on_page or not page.product else Scope(meant.name)
