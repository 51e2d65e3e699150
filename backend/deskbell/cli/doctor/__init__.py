"""`deskbell doctor`. It downloads and migrates nothing, and contacts only what the settings name."""

import asyncio
import os
import sys
from collections.abc import Iterator
from itertools import chain

from deskbell.cli.doctor.database import check_database
from deskbell.cli.doctor.findings import Finding, fault
from deskbell.cli.doctor.machine import check_machine, check_settings
from deskbell.cli.doctor.services import check_services
from deskbell.infra.errors import BadInput
from deskbell.infra.settings import load_settings


def _findings() -> Iterator[Finding]:
    try:
        settings = load_settings()
    except BadInput as error:
        yield fault(f"A setting is wrong: {error}", "Correct it. Nothing else can be checked until then.")
        return
    yield from chain(check_settings(settings, os.environ), check_machine(settings), check_database(settings))
    yield from asyncio.run(check_services(settings))


def doctor() -> None:
    faults = 0
    for finding in _findings():
        faults += finding.level == "FAULT"
        print(f"{finding.level:7}{finding.text}", flush=True)
        if finding.remedy:
            print(f"{'':7}{finding.remedy}")
    if faults:
        sys.exit(f"deskbell: {faults} fault{'' if faults == 1 else 's'} found")
