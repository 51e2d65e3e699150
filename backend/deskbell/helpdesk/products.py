"""Detects which product a conversation is about, and so which entries are searched."""

from msgspec.structs import replace

from deskbell.helpdesk.settings import Helpdesk, Product
from deskbell.knowledge.schemas import KnowledgeScope
from deskbell.understanding.phrases import longest_phrase_match, significant_words


def detect_product(helpdesk: Helpdesk, text: str) -> str | None:
    """Returns the only product that there is, or the only one that the text names."""
    fitting = _match_products(helpdesk, text) or helpdesk.products
    return str(fitting[0].key) if len(fitting) == 1 else None


def _match_products(helpdesk: Helpdesk, text: str) -> list[Product]:
    words = significant_words(text) if helpdesk.products else ""
    return [each for each in helpdesk.products if longest_phrase_match(words, (each.name, *each.aliases))]


def knowledge_scope(
    helpdesk: Helpdesk, page: KnowledgeScope, product: str | None, text: str = ""
) -> KnowledgeScope:
    """Scopes a search to the product that the text names, else the case's, else the page's."""
    named, on_page = _match_products(helpdesk, text), helpdesk.product(page.product)
    meant = named[0] if len(named) == 1 else helpdesk.product(product) or on_page
    if not meant:
        return page
    if meant == on_page or not page.product:
        return replace(page, product=meant.name)
    return KnowledgeScope(meant.name)  # The rest of the page's scope is about another product.
