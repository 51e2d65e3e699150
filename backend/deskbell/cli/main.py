"""The `deskbell` command's arguments. A subcommand is imported only to run it, so help is instant."""

import gc
import signal
import sys
from argparse import ArgumentParser, _SubParsersAction
from importlib import import_module
from pathlib import Path
from typing import TypeAlias

from deskbell.infra.errors import AppError

Commands: TypeAlias = "_SubParsersAction[ArgumentParser]"


def _add_command(group: Commands, name: str, runs: str, summary: str) -> ArgumentParser:
    """`runs` is MODULE:FUNCTION, in this package."""
    command = group.add_parser(name, help=summary, description=summary)
    command.set_defaults(runs=runs)
    return command


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="deskbell", description="An open front desk for service businesses.")
    top = parser.add_subparsers(required=True, metavar="COMMAND")

    def group(name: str, summary: str) -> Commands:
        return top.add_parser(name, help=summary).add_subparsers(required=True, metavar="COMMAND")

    demo = _add_command(top, "demo", "demo:demo", "Run sample businesses on this machine")
    demo.add_argument("--port", type=int, default=8000)

    serve = _add_command(top, "serve", "serve:serve", "Migrate, serve and run jobs")
    serve.add_argument("--host", default="127.0.0.1")
    serve.add_argument("--port", type=int, default=8000)
    serve.add_argument("--workers", type=int, default=1, help="number of processes")

    _add_command(top, "worker", "serve:worker", "Run jobs without serving")
    _add_command(top, "migrate", "migrate:migrate", "Bring the database up to date")
    _add_command(top, "doctor", "doctor:doctor", "Say what is wrong with this installation, and what to do")
    backup = _add_command(top, "backup", "backup:backup", "Write everything to one file, even while serving")
    backup.add_argument("file", help="such as deskbell.zip; - is standard output")
    backup.add_argument("--replace", action="store_true", help="overwrite the file if it exists")
    restore = _add_command(top, "restore", "backup:restore", "Fill an empty installation from a backup")
    restore.add_argument("file", help="- is standard input")
    restore.add_argument("--without-secret", action="store_true", help="when DESKBELL_SECRET is lost")

    tenant = group("tenant", "Create, export and get keys for a business")
    apply = _add_command(tenant, "apply", "tenant:apply", "Create or update a business from its file")
    apply.add_argument("file", type=Path)
    apply.add_argument(
        "--replace", dest="overwrite_edits", action="store_true", help="undo dashboard edits too"
    )
    _add_command(tenant, "export", "tenant:export", "Print a business's file").add_argument("slug")
    _add_command(tenant, "key", "access:key", "Print a new API key").add_argument("slug")
    member = _add_command(tenant, "member", "access:member", "Add someone to a team, or change their role")
    member.add_argument("slug")
    member.add_argument("email")
    member.add_argument("role", choices=("staff", "admin", "owner"))

    link = _add_command(top, "login-link", "access:login_link", "Print a one-time sign-in link")
    link.add_argument("email")
    link.add_argument(
        "--operator", action="store_true", help="make this person an operator of every business"
    )
    link.add_argument("--reset", action="store_true", help="the link asks for a new password")
    link.add_argument("--no-two-step", action="store_true", help="turn this person's two-step sign-in off")

    flow = group("flow", "Work on templates")
    replay = _add_command(flow, "test", "flow:test", "Replay a template's example conversations")
    replay.add_argument("file", help="a template's file, or the name of a stock template")
    replay.add_argument("--show", action="store_true", help="print every conversation, not only failed ones")

    kb = group("kb", "Fill and test a business's knowledge")
    kb_import = _add_command(kb, "import", "kb:import_source", "Import a file, a folder or a website")
    kb_import.add_argument("slug")
    kb_import.add_argument("source", metavar="PATH_OR_URL")
    kb_import.add_argument("--draft", action="store_true", help="new entries wait to be published")
    kb_import.add_argument(
        "--refresh-days", type=int, metavar="N", help="read a website every N days; 0 stops"
    )
    _add_command(kb, "ask", "kb:ask", "Try many questions: JSON Lines in and out").add_argument("slug")

    calendar = group("calendar", "Try outside calendars")
    busy = _add_command(
        calendar, "busy", "calendar:busy", "Print the time that an iCalendar file would block"
    )
    busy.add_argument("file", type=Path)
    busy.add_argument("--zone", required=True, help="of all-day events and of times without a zone")
    busy.add_argument("--from", dest="start", metavar="TIME", required=True)
    busy.add_argument("--to", dest="end", metavar="TIME", required=True)

    _add_command(
        top, "understand", "understand:understand", "Show how messages are read: JSON Lines in and out"
    )
    return parser


def _import_command(module: str) -> object:
    """Imports with the garbage collector off, then freezes: what is imported lives to the end."""
    gc.disable()
    loaded = import_module(module)
    gc.freeze()
    gc.enable()
    return loaded


def main() -> None:
    arguments = vars(build_parser().parse_args())
    module, function = arguments.pop("runs").split(":")
    # So that an embedded database is stopped on the way out. Under nohup, SIGHUP stays ignored.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    try:
        getattr(_import_command(f"deskbell.cli.{module}"), function)(**arguments)
    except AppError as error:
        sys.exit(f"deskbell: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
