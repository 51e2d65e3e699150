"""A business's file, in and out."""

import sys
from pathlib import Path

from msgspec.structs import replace

from deskbell.cli.running import ACTOR, run_with_runtime
from deskbell.flows.versions import latest_version
from deskbell.infra import clock
from deskbell.infra.runtime import Runtime
from deskbell.infra.yaml_file import YamlFile
from deskbell.scheduling.collisions import IN_WORDS, list_collisions
from deskbell.setup.applying import apply_blueprint, export_business
from deskbell.setup.business_file import read_blueprint
from deskbell.tenants.audit import record_change
from deskbell.tenants.business import find_business


def apply(file: Path, overrule: bool = False) -> None:
    blueprint = replace(read_blueprint(YamlFile.at(file), file.parent), overrules=overrule)

    async def save(runtime: Runtime) -> list[str]:
        business = await find_business(runtime.database, await apply_blueprint(runtime.database, blueprint))
        async with runtime.database.transaction(business.id) as tx:
            if (flow := await latest_version(tx)) and flow.author:
                print(f"Kept the template that {flow.author} published.", file=sys.stderr)
            await record_change(tx, ACTOR, "Apply a business file", "business")
            return [
                f"  {business.labels.short_moment(each.start)}: {each.what}: {IN_WORDS[each.reason]}"
                for each in await list_collisions(tx, business, clock.now())
            ]

    collisions = run_with_runtime(save)
    print(f"Saved {blueprint.profile.name} as {blueprint.slug}.", file=sys.stderr)
    if collisions:
        print("These do not fit the settings. Nothing was cancelled.", *collisions, sep="\n", file=sys.stderr)


def export(slug: str) -> None:
    sys.stdout.buffer.write(
        run_with_runtime(lambda runtime: export_business(runtime.database, slug)).encode()
    )
