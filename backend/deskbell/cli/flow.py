"""`deskbell flow test`. It has a database of its own, no mail and no model, so it touches nothing."""

import sys
import tempfile
from pathlib import Path

from deskbell.cli.running import run_with_runtime
from deskbell.flows.template import Template
from deskbell.flows.versions import stock_file, stock_names
from deskbell.infra.errors import BadInput
from deskbell.infra.runtime import Runtime
from deskbell.infra.settings import Settings, load_settings
from deskbell.infra.yaml_file import YamlFile
from deskbell.setup.replaying import Replay, read_examples, replay
from deskbell.setup.walking import can_be_walked, walk
from deskbell.tenants.languages import LANGUAGES


def test(file: str, show: bool) -> None:
    source = stock_file(file) if file in stock_names() else YamlFile.at(Path(file))
    (subject, examples), given = read_examples(source, Path(file).parent), load_settings()
    if not examples:
        raise BadInput(f"{source.name} has no `examples` to replay")

    def fails(name: str, result: Replay) -> bool:
        print(f"FAILED  {name}: {result.fault}" if result.fault else f"ok      {name}")
        if result.fault or show:
            print(*(f"        {line}" for line in result.transcript), "", sep="\n")
        return bool(result.fault)

    async def count_faults(runtime: Runtime) -> tuple[int, int]:
        faults = sum([fails(each.name, await replay(runtime, subject, each)) for each in examples])
        if not isinstance(subject, Template) or not can_be_walked(subject):
            return faults, 0
        walks = [fails(f"By chips in {each}", await walk(runtime, subject, each)) for each in LANGUAGES]
        return faults, sum(walks)

    with tempfile.TemporaryDirectory(prefix="deskbell-") as folder:
        Path(folder).chmod(0o755)  # under root, the database runs as another user
        settings = Settings(data_dir=f"{folder}/data", cache_dir=given.cache_dir)
        faults, failed_walks = run_with_runtime(count_faults, settings)
    print(f"{len(examples) - faults} of {len(examples)} examples hold")
    if failed_walks:
        print(f"{failed_walks} of {len(LANGUAGES)} languages reach no booking by chips")
    sys.exit(bool(faults or failed_walks))
