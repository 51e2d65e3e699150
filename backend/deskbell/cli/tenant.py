"""`deskbell tenant apply` and `deskbell tenant export`: a business's file, in and out."""

import sys
from pathlib import Path

from msgspec.structs import replace

from deskbell.accounts.queries import record_audit_entry
from deskbell.bookings.collisions import REASON_DESCRIPTIONS, list_collisions
from deskbell.business_settings.business_file import read_blueprint
from deskbell.business_settings.service import apply_blueprint, export_business
from deskbell.cli.runner import CLI_ACTOR, run_with_runtime
from deskbell.flows.queries import get_latest_version
from deskbell.infra import clock
from deskbell.infra.yaml_file import YamlFile
from deskbell.runtime import Runtime
from deskbell.tenants.service import get_business


def apply(file: Path, overwrite_edits: bool = False) -> None:
    blueprint = read_blueprint(YamlFile.from_path(file), file.parent)
    blueprint = replace(blueprint, overwrite_edits=overwrite_edits)

    async def save(runtime: Runtime) -> list[str]:
        business = await get_business(runtime.database, await apply_blueprint(runtime.database, blueprint))
        async with runtime.database.transaction(business.id) as tx:
            if (flow := await get_latest_version(tx)) and flow.author:
                print(f"Kept the template that {flow.author} published.", file=sys.stderr)
            await record_audit_entry(tx, CLI_ACTOR, "Apply a business file", "business")
            short_moment = business.labels.short_moment
            return [
                f"  {short_moment(each.start)}: {each.what}: {REASON_DESCRIPTIONS[each.reason]}"
                for each in await list_collisions(tx, business, clock.now())
            ]

    collisions = run_with_runtime(save)
    print(f"Saved {blueprint.profile.name} as {blueprint.slug}.", file=sys.stderr)
    if collisions:
        print("These do not fit the settings. Nothing was cancelled.", *collisions, sep="\n", file=sys.stderr)


def export(slug: str) -> None:
    text = run_with_runtime(lambda runtime: export_business(runtime.database, slug))
    sys.stdout.buffer.write(text.encode())
