"""A user's role in one business. Each role may do all that the ones below it may."""

from typing import Literal, get_args

from deskbell.infra.errors import NotAllowed

Role = Literal["staff", "admin", "owner"]
ROLES: tuple[Role, ...] = get_args(Role)

ROLE_PHRASES: dict[Role, str] = {"staff": "staff", "admin": "an admin", "owner": "an owner"}


def has_role(role: Role, minimum: Role) -> bool:
    return ROLES.index(role) >= ROLES.index(minimum)


def require_can_manage_roles(own: Role, *roles: Role | None) -> None:
    if not all(has_role(own, role) for role in roles if role):
        raise NotAllowed("Only an owner can add, change or remove an owner.")
