"""Who may run which tool. Confidence, and whatever a model says, play no part."""

from typing import Literal

from msgspec import Struct

Permission = Literal["chat", "helpdesk", "account", "filing", "staff", "admin", "owner"]
"""The last three are the roles of someone who is signed in to the dashboard."""
Risk = Literal["low", "medium", "high"]

_WITHOUT: dict[Permission, str] = {
    "chat": "outside a chat",
    "helpdesk": "outside Agent mode",
    "account": "unless the visitor is signed in",
    "filing": "without File it",
    "staff": "outside the dashboard",
    "admin": "unless you are an admin or an owner",
    "owner": "unless you are an owner",
}


class Terms(Struct, frozen=True):
    permission: Permission
    risk: Risk
    """A low-risk tool only reads. Any other needs the visitor's consent, and a high-risk one approval too."""
    products: tuple[str, ...] = ()
    """Empty means any."""


class Rights(Struct, frozen=True):
    permissions: frozenset[Permission]
    product: str | None = None
    consented: bool = False
    approved: bool = False


def objection_to(terms: Terms, rights: Rights) -> str | None:
    """Completes "The tool is not allowed ..."."""
    if terms.permission not in rights.permissions:
        return _WITHOUT[terms.permission]
    if terms.products and rights.product not in terms.products:
        return "for this product"
    if terms.risk != "low" and not rights.consented:
        return "without the visitor's consent"
    if terms.risk == "high" and not rights.approved:
        return "without a staff member's approval"
    return None
