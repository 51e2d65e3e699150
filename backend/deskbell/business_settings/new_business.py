"""A new business's slug and first settings, made from a stock template, and the limits on making one."""

import re
import secrets
import unicodedata
from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import cache
from pathlib import Path
from zoneinfo import available_timezones

from msgspec.structs import replace

from deskbell.accounts.queries import record_audit_entry
from deskbell.accounts.tables import User
from deskbell.business_settings.business_file import RESERVED_SLUGS, Blueprint, read_blueprint
from deskbell.business_settings.service import create_business
from deskbell.database.transaction import Transaction
from deskbell.flows.template import stock_template, stock_template_names
from deskbell.infra.codec import to_json
from deskbell.infra.errors import BadInput
from deskbell.infra.yaml_file import YamlFile
from deskbell.rate_limits import RateLimit, hit_limit
from deskbell.tenants.regions import guess_regional_settings

MAX_BUSINESS_NAME_LENGTH = 120
NEW_BUSINESSES_PER_USER = RateLimit(
    what="new businesses", window=timedelta(days=1), per_client=5, per_business=5
)
# Accounts are free, and each business comes with its own allowance of mail and LLM calls.
NEW_BUSINESSES_PER_CLIENT = replace(NEW_BUSINESSES_PER_USER, per_business=None)


@cache
def list_industries() -> dict[str, str]:
    return {name: stock_template(name).name for name in stock_template_names()}


@cache
def list_time_zones() -> dict[str, str]:
    names = (
        name for name in available_timezones() if name == "UTC" or re.match(r"(?!Etc)[A-Z][a-z]+/", name)
    )
    return {name: name.replace("_", " ").replace("/", " / ") for name in sorted(names)}


def _make_slug(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower().replace("'", "")
    slug = "-".join(re.findall(r"[a-z0-9]+", plain))[:30].strip("-")
    return slug if len(slug) > 1 and slug not in RESERVED_SLUGS else "desk"


def build_starter_business(name: str, industry: str, zone: str, email: str) -> Blueprint:
    if not 0 < len(name) <= MAX_BUSINESS_NAME_LENGTH:
        raise BadInput(f"Give your business a name of up to {MAX_BUSINESS_NAME_LENGTH} characters.")
    if industry not in list_industries() or zone not in list_time_zones():
        raise BadInput("Choose a kind of business and a time zone from the lists.")
    starter = stock_template(industry).starter
    file = {
        "slug": _make_slug(name),
        "name": name,
        "template": industry,
        "timezone": zone,
        "owner_email": email,
        **guess_regional_settings(zone),
        "resources": starter.resources,
        "services": starter.services,
        "unsaved": {"hours": True, "services": [each.key for each in starter.services]},
    }
    return read_blueprint(YamlFile("Your business", to_json(file).encode()), Path())


async def create_starter_business(
    tx: Transaction,
    user: User,
    name: str,
    industry: str,
    zone: str,
    *,
    client: str | None,
    is_slug_retired: Callable[[Transaction, str], Awaitable[bool]],
) -> str:
    """Returns its slug, which gets a random ending if the name's own is taken."""
    wanted = blueprint = build_starter_business(name, industry, zone, user.email)
    await hit_limit(tx, NEW_BUSINESSES_PER_USER, client, user.id.hex)
    await hit_limit(tx, NEW_BUSINESSES_PER_CLIENT, client, "installation")
    while await is_slug_retired(tx, blueprint.slug) or not await create_business(tx, blueprint):
        blueprint = replace(wanted, slug=f"{wanted.slug}-{secrets.token_hex(2)}")
    await record_audit_entry(tx, user.email, "Start the business", "business")
    return blueprint.slug
