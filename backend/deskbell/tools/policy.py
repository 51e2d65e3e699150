"""Who may run which tool. Confidence, and whatever a model says, play no part."""

from typing import Literal

from msgspec import Struct

Permission = Literal["chat", "helpdesk", "account", "filing", "staff", "admin", "owner"]
"""The last three are the roles of someone who is signed in to the dashboard."""
DeclaredRisk = Literal["low", "medium", "high"]
"""What a business can say of its own tools."""
Risk = Literal["low", "minor", "medium", "high"]
"""Low only reads. Minor keeps or passes on what the visitor has just given: a draft, a hold, a lead, a note.
Medium acts for the visitor and needs their consent, and high needs a staff member's approval too."""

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
    products: tuple[str, ...] = ()
    """Empty means any."""


class Rights(Struct, frozen=True):
    permissions: frozenset[Permission]
    product: str | None = None
    consented: bool = False
    approved: bool = False


def visitors_rights(*, consented: bool = False, files: bool = False) -> Rights:
    """For one turn. `files`: its message is a tap on File it."""
    return Rights(frozenset({"chat", "filing"} if files else {"chat"}), consented=consented)


def lasting_objection_to(terms: Terms, rights: Rights) -> str | None:
    """One that neither consent nor approval would lift."""
    if terms.permission not in rights.permissions:
        return _WITHOUT[terms.permission]
    return "for this product" if terms.products and rights.product not in terms.products else None


def objection_to(terms: Terms, rights: Rights) -> str | None:
    """Completes "The tool is not allowed ..."."""
    if objection := lasting_objection_to(terms, rights):
        return objection
    if terms.risk in ("medium", "high") and not rights.consented:
        return "without the visitor's consent"
    if terms.risk == "high" and not rights.approved:
        return "without a staff member's approval"
    return None
