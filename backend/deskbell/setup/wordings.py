"""Adding a way of asking to a service."""

from deskbell.flows.proposals import normalized
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput
from deskbell.infra.settings import Settings
from deskbell.setup.editing import editing_settings, read_settings
from deskbell.setup.items import find_item
from deskbell.tenants.profile import MAX_PHRASES


async def add_wording(tx: Transaction, server: Settings, key: str, text: str) -> None:
    """Appends to the service's `asked_as`, unless the wording is there already."""
    if not (words := normalized(text)):
        raise BadInput("Please fill in the words that a customer would use.")
    async with editing_settings(tx, server) as file:
        settings = await read_settings(tx)
        service = find_item(settings, "services", key)
        asked_as = service.get("asked_as", [])
        if words in map(normalized, asked_as):
            return
        for other in settings["services"]:
            taken = (other["name"], *other.get("aliases", ()), *other.get("asked_as", ()))
            if other is not service and words in map(normalized, taken):
                raise BadInput(f"Those words already choose “{other['name']}”. Change them a little.")
        if len(asked_as) >= MAX_PHRASES:
            raise BadInput(
                f"A service can have {MAX_PHRASES} ways of asking. "
                "First remove one under “What customers call it”."
            )
        service["asked_as"] = [*asked_as, text]
        file["services"] = settings["services"]
