"""A signed-in person starts a business from a stock template."""

import re
import secrets
import unicodedata
from datetime import timedelta
from functools import cache
from pathlib import Path
from zoneinfo import available_timezones

from litestar import Response, Router, get, post
from msgspec.structs import replace

from deskbell.dashboard.rendering import ROOT, go_to, render, typed
from deskbell.flows.versions import stock_names, stock_template
from deskbell.infra.codec import to_json
from deskbell.infra.errors import BadInput, NotAllowed
from deskbell.infra.limits import Limit, spend
from deskbell.infra.text import one_line
from deskbell.infra.web import Request, client_of, runtime_of
from deskbell.infra.yaml_file import YamlFile
from deskbell.setup.applying import add_business
from deskbell.setup.business_file import RESERVED_SLUGS, Blueprint, read_blueprint
from deskbell.setup.privacy.deleting import is_retired
from deskbell.tenants.audit import record_change
from deskbell.tenants.regions import usual_in

START_PAGE = f"{ROOT}/_/start"
MAX_NAME = 120
NEW_BUSINESSES = Limit(what="new businesses", window=timedelta(days=1), per_client=5, per_business=5)
# Accounts are free, and each business comes with its own allowance of mail and model calls.
ON_ANY_ACCOUNT = replace(NEW_BUSINESSES, per_business=None)


def may_start_business(request: Request) -> bool:
    return runtime_of(request).settings.sign_up == "on" or bool(request.state.account.user.is_operator)


def _refuse_if_closed(request: Request) -> None:
    if not may_start_business(request):
        raise NotAllowed("New businesses can’t be started here. Ask the person who set up Deskbell.")


@cache
def _industries() -> dict[str, str]:
    return {name: stock_template(name).name for name in stock_names()}


@cache
def _zones() -> dict[str, str]:
    names = (
        name for name in available_timezones() if name == "UTC" or re.match(r"(?!Etc)[A-Z][a-z]+/", name)
    )
    return {name: name.replace("_", " ").replace("/", " / ") for name in sorted(names)}


def _slug_for(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower().replace("'", "")
    slug = "-".join(re.findall(r"[a-z0-9]+", plain))[:30].strip("-")
    return slug if len(slug) > 1 and slug not in RESERVED_SLUGS else "desk"


def _blueprint(name: str, industry: str, zone: str, email: str) -> Blueprint:
    if not 0 < len(name) <= MAX_NAME:
        raise BadInput(f"Give your business a name of up to {MAX_NAME} characters.")
    if industry not in _industries() or zone not in _zones():
        raise BadInput("Choose a kind of business and a time zone from the lists.")
    starter = stock_template(industry).starter
    file = {
        "slug": _slug_for(name),
        "name": name,
        "template": industry,
        "timezone": zone,
        "owner_email": email,
        **usual_in(zone),
        "resources": starter.resources,
        "services": starter.services,
        "unsaved": {"hours": True, "services": [each.key for each in starter.services]},
    }
    return read_blueprint(YamlFile("Your business", to_json(file).encode()), Path())


@get("/")
async def ask_for_name(request: Request) -> Response[str]:
    _refuse_if_closed(request)
    return render(
        "entrance/start.html", account=request.state.account, industries=_industries(), zones=_zones()
    )


@post("/")
async def start(request: Request) -> Response[str]:
    _refuse_if_closed(request)
    user = request.state.account.user
    name, industry, zone = await typed(request, "name", "industry", "timezone")
    wanted = blueprint = _blueprint(one_line(name), industry, zone, user.email)
    async with runtime_of(request).database.transaction(None) as tx:
        await spend(tx, NEW_BUSINESSES, client_of(request), user.id.hex)
        await spend(tx, ON_ANY_ACCOUNT, client_of(request), "installation")
        while await is_retired(tx, blueprint.slug) or not await add_business(tx, blueprint):
            blueprint = replace(wanted, slug=f"{wanted.slug}-{secrets.token_hex(2)}")
        await record_change(tx, user.email, "Start the business", "business")
    return go_to(request, f"{ROOT}/{blueprint.slug}/welcome")


router = Router("/_/start", route_handlers=[ask_for_name, start])
