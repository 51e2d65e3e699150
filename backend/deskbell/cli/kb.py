"""`deskbell kb import`: a file, a folder or a website into a business's knowledge."""

import os
import sys
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from deskbell.cli.running import ACTOR, run_with_runtime
from deskbell.infra.runtime import Runtime
from deskbell.knowledge.importing import import_now
from deskbell.knowledge.readers.upload import load_path
from deskbell.knowledge.tables import ImportState, Report
from deskbell.tenants.business import find_business

MOST_THREADS = 8


def import_source(slug: str, source: str, draft: bool, refresh_days: int | None) -> None:
    given = source if source.lower().startswith(("http://", "https://")) else load_path(Path(source))
    console = Console(stderr=True)
    bar = Progress(
        *Progress.get_default_columns()[:2],
        MofNCompleteColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
    task = bar.add_task("", total=None)

    def show(state: ImportState, done: int, total: int) -> None:
        bar.update(task, description=state.capitalize(), completed=done, total=total or None)
        if total and bar.disable:
            print(f"{state.capitalize()} {done:,} of {total:,}", file=sys.stderr)

    async def run(runtime: Runtime) -> Report:
        business = await find_business(runtime.database, slug)
        threads = min(os.cpu_count() or 1, MOST_THREADS)
        with bar:
            return await import_now(
                runtime,
                business,
                given,
                ACTOR,
                as_drafts=draft,
                refresh_days=refresh_days,
                threads=threads,
                watcher=show,
            )

    report = run_with_runtime(run)
    for note in report.notes:
        print(note, file=sys.stderr)
    print(
        f"{report.added:,} added, {report.updated:,} updated, {report.unchanged:,} unchanged, "
        f"{report.unpublished:,} unpublished as no longer in the source."
    )
