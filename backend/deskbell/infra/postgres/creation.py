"""A new PostgreSQL data folder, with one database, the role that owns it and a plain role for the app."""

import os
import shutil
from pathlib import Path

from deskbell.infra.errors import Unavailable
from deskbell.infra.postgres.account import Account, maker_for

DATABASE = "deskbell"
APP_ROLE = "deskbell_app"
OWNER_ROLE = "deskbell_owner"

OPTIONS = [
    f"--username={OWNER_ROLE}",
    "--auth=trust",  # The socket's folder admits one system user.
    "--encoding=UTF8",
    "--locale=C.UTF-8",
    "--locale-provider=builtin",  # Indexes stay valid when the system's locales change.
    "--set=max_connections=300",
    "--set=timezone=UTC",
    "--set=log_timezone=UTC",
    "--set=log_checkpoints=off",
    "--set=log_error_verbosity=terse",  # An error's details quote the row, and rows hold people's data.
]
SQL = f"CREATE ROLE {APP_ROLE} LOGIN\nCREATE DATABASE {DATABASE}\n"


def create_cluster(folder: Path, account: Account, programs: Path) -> None:
    """Built aside and moved in whole, so that an interruption leaves no half-made database."""
    for abandoned in folder.parent.glob(f"{folder.name}.new-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    draft = folder.with_name(f"{folder.name}.new-{os.getpid()}")
    maker = maker_for(account)
    maker.make_private(draft)
    inside = maker.name_from_within(draft)
    for program, arguments, stdin in [
        ("initdb", [f"--pgdata={inside}", *OPTIONS], ""),
        ("postgres", ["--single", f"-D{inside}", "-c", "exit_on_error=on", "postgres"], SQL),
    ]:
        done = maker.run(programs / program, *arguments, folder=draft, stdin=stdin)
        if done.returncode:
            raise Unavailable(f"Could not create a database in {folder}:\n{done.stdout.strip()}")
    if maker != account:
        account.take_over(draft)
    draft.rename(folder)
