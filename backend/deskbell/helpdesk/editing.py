"""People's changes to the helpdesk's settings. None overwrites one that its author has not seen."""

import re
from typing import Literal

from msgspec.structs import replace

from deskbell.helpdesk.checking import problems
from deskbell.helpdesk.configuring import authorization_secret, load_helpdesk, save_helpdesk
from deskbell.helpdesk.http_tools import PRODUCT_SECRET
from deskbell.helpdesk.runbook import Runbook
from deskbell.helpdesk.settings import Band, Helpdesk, HttpTool, PersonRule, Product
from deskbell.infra.codec import to_plain
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, NotFound
from deskbell.infra.forms import EditedMeanwhile, read_fields, revision_of
from deskbell.infra.settings import Settings
from deskbell.infra.yaml_file import Place, YamlFile
from deskbell.tenants.business import begin_settings_change
from deskbell.tenants.identity import IDENTITY_SECRET
from deskbell.tenants.secrets import find_secret, set_secret, signing_secret

Part = Literal["products", "bands", "needs_a_person", "tools", "runbooks"]
Item = Product | Band | PersonRule | HttpTool | Runbook
SecretName = Literal["signing", "identity"]

LONGEST_AUTHORIZATION = 4000

_SECRETS: dict[SecretName, str] = {"signing": PRODUCT_SECRET, "identity": IDENTITY_SECRET}
_CALLED = {
    "products": "Product",
    "bands": "Confidence band",
    "needs_a_person": "Case that needs a person",
    "tools": "Tool",
    "runbooks": "Runbook",
}


async def _locked(tx: Transaction) -> Helpdesk:
    await begin_settings_change(tx)
    return await load_helpdesk(tx)


async def replace_helpdesk(tx: Transaction, revision: str, new: Helpdesk) -> None:
    if revision != revision_of(await _locked(tx)):
        raise EditedMeanwhile
    await _save(tx, new)


async def switch_helpdesk(tx: Transaction, *, enabled: bool) -> None:
    await save_helpdesk(tx, replace(await _locked(tx), enabled=enabled))


async def put_item(
    tx: Transaction,
    part: Part,
    was: str | None,
    item: Item | None,
    file: YamlFile | None = None,
) -> None:
    """In place of the item whose revision is `was`, or else at the end. No item removes that one.

    Others' changes to other items are kept. If the item came from a `file`, a refusal names its line.
    """
    old = await _locked(tx)
    items = list(getattr(old, part))
    revisions = [revision_of(each) for each in items]
    if was and was not in revisions:
        raise EditedMeanwhile
    index = revisions.index(was) if was else len(items)
    items[index : index + 1] = [item] if item else []
    # Read again, because only reading checks the limits on how many there may be.
    new = read_fields(to_plain(replace(old, **{part: tuple(items)})), Helpdesk)
    for problem, place in problems(new):
        if file and place[:2] in ((part, index), (part,)):
            raise file.error(problem, *(place[2:] if place[1:] else ["key"]))
        if not item and place[0] != part:
            raise BadInput(f"{_named(new, place)} still uses this. Change that first.")
    await _save(tx, new)


async def _save(tx: Transaction, new: Helpdesk) -> None:
    for problem, place in problems(new):
        raise BadInput(f"{_named(new, place)}: {problem}")
    await save_helpdesk(tx, new)


def _named(helpdesk: Helpdesk, place: Place) -> str:
    part, *rows = (each for each in place if each != "steps")
    if not rows:
        return f"{_CALLED[str(part)]}s"
    name = getattr(getattr(helpdesk, str(part))[rows[0]], "name", None)
    step = f", step {int(rows[1]) + 1}" if rows[1:] else ""
    return f"{_CALLED[str(part)]} {f'“{name}”' if name else int(rows[0]) + 1}{step}"


async def set_authorization(tx: Transaction, settings: Settings, key: str, header: str | None) -> None:
    """None removes it. Nothing reads it back but the tool's own request."""
    if not (await load_helpdesk(tx)).tool(key):
        raise NotFound("There is no such tool.")
    if header is not None and not re.fullmatch(
        rf"[ -~]{{1,{LONGEST_AUTHORIZATION}}}", header := header.strip()
    ):
        raise BadInput(
            f"The Authorization header must be one line of 1 to {LONGEST_AUTHORIZATION:,} ASCII characters."
        )
    await set_secret(tx, settings, authorization_secret(key), header)


async def has_authorization(tx: Transaction, settings: Settings, key: str) -> bool:
    return await find_secret(tx, settings, authorization_secret(key)) is not None


async def reveal_secret(tx: Transaction, settings: Settings, name: SecretName) -> str:
    return await signing_secret(tx, settings, _SECRETS[name])


async def replace_secret(tx: Transaction, settings: Settings, name: SecretName) -> str:
    """The old one stops working at once."""
    await set_secret(tx, settings, _SECRETS[name], None)
    return await reveal_secret(tx, settings, name)
