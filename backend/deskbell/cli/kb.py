"""`deskbell kb import` and `deskbell kb ask`."""

import os
import sys
from pathlib import Path

from msgspec import Struct
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from deskbell.chat.preview import try_question
from deskbell.cli.json_lines import read_lines, write_line
from deskbell.cli.runner import CLI_ACTOR, run_with_runtime
from deskbell.infra.errors import AppError, BadInput
from deskbell.knowledge.imports import import_now
from deskbell.knowledge.readers.upload import load_upload
from deskbell.knowledge.schemas import ImportState, KnowledgeImportReport
from deskbell.runtime import Runtime
from deskbell.tenants.service import get_business

MAX_THREADS = 8


def import_source(slug: str, source: str, draft: bool, refresh_days: int | None) -> None:
    url_or_upload = (
        source if source.lower().startswith(("http://", "https://")) else load_upload(Path(source))
    )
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

    async def run(runtime: Runtime) -> KnowledgeImportReport:
        business = await get_business(runtime.database, slug)
        threads = min(os.cpu_count() or 1, MAX_THREADS)
        with bar:
            return await import_now(
                runtime,
                business,
                url_or_upload,
                CLI_ACTOR,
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


class QuestionLine(Struct):
    id: str | int
    text: str


def ask(slug: str) -> None:
    async def answer_each(runtime: Runtime) -> None:
        business = await get_business(runtime.database, slug)
        for number, line in read_lines(QuestionLine):
            try:
                trial = await try_question(runtime, business, line.text, written=False)
            except AppError as error:
                raise BadInput(f"line {number}: {error}") from None
            articles = [hit.key for hit in trial.hits]
            confidence = round(trial.confidence, 4)
            write_line(
                {"id": line.id, "outcome": trial.outcome, "articles": articles, "confidence": confidence}
            )

    run_with_runtime(answer_each)
