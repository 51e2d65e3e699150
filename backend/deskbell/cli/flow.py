"""`deskbell flow test`: replays a template's examples in a temporary database, with no mail and no LLM."""

import sys
import tempfile
from pathlib import Path

from deskbell.cli.runner import run_with_runtime
from deskbell.flows.template import FlowTemplate, stock_template_file, stock_template_names
from deskbell.infra.errors import BadInput
from deskbell.infra.settings import Settings, load_settings
from deskbell.infra.yaml_file import YamlFile
from deskbell.replay.examples import (
    ReplayResult,
    read_examples,
    replay_example,
    run_walkthrough,
    supports_walkthrough,
)
from deskbell.runtime import Runtime
from deskbell.tenants.labels import LANGUAGES


def test(file: str, show: bool) -> None:
    source = stock_template_file(file) if file in stock_template_names() else YamlFile.from_path(Path(file))
    subject, examples = read_examples(source, Path(file).parent)
    cache_dir = load_settings().cache_dir
    if not examples:
        raise BadInput(f"{source.name} has no `examples` to replay")

    def fails(name: str, result: ReplayResult) -> bool:
        print(f"FAILED  {name}: {result.failure}" if result.failure else f"ok      {name}")
        if result.failure or show:
            print(*(f"        {line}" for line in result.transcript), "", sep="\n")
        return bool(result.failure)

    async def count_faults(runtime: Runtime) -> tuple[int, int]:
        faults = sum([fails(each.name, await replay_example(runtime, subject, each)) for each in examples])
        if not isinstance(subject, FlowTemplate) or not supports_walkthrough(subject):
            return faults, 0
        walks = [
            fails(f"By chips in {each}", await run_walkthrough(runtime, subject, each)) for each in LANGUAGES
        ]
        return faults, sum(walks)

    with tempfile.TemporaryDirectory(prefix="deskbell-") as folder:
        Path(folder).chmod(0o755)  # under root, the database runs as another user
        settings = Settings(data_dir=f"{folder}/data", cache_dir=cache_dir)
        faults, failed_walks = run_with_runtime(count_faults, settings)
    print(f"{len(examples) - faults} of {len(examples)} examples hold")
    if failed_walks:
        print(f"{failed_walks} of {len(LANGUAGES)} languages reach no booking by chips")
    sys.exit(bool(faults or failed_walks))
