"""`deskbell understand`: shows how messages are read, with the chat's own reader and no database."""

import asyncio
from datetime import date, datetime, time
from typing import Annotated

from msgspec import Meta, Struct

from deskbell.cli.lines import read_lines, write_line
from deskbell.infra.embeddings import load_embedder
from deskbell.infra.errors import TooLarge
from deskbell.infra.settings import LOCAL_MODEL, Settings, load_settings
from deskbell.understanding.reader import read
from deskbell.understanding.reading import Context, Expecting, Reading


class Proposal(Struct):
    date: date
    time: Annotated[str, Meta(pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?$")]

    @property
    def start(self) -> datetime:
        return datetime.combine(self.date, time.fromisoformat(self.time))


class Line(Struct):
    id: str | int
    text: str
    now: datetime
    locale: str = "en-US"
    expecting: Expecting | None = None
    proposed: Proposal | None = None

    def context(self) -> Context:
        start = self.proposed.start if self.proposed else None
        return Context(
            now=self.now.replace(tzinfo=None), locale=self.locale, expecting=self.expecting, proposed=start
        )


def understand() -> None:
    asyncio.run(_read_lines(load_settings()))


async def _read_lines(settings: Settings) -> None:
    embedder = load_embedder(LOCAL_MODEL)
    for number, line in read_lines(Line):
        if len(line.text) > (limit := settings.max_message_length):
            raise TooLarge(f"line {number}: the text is longer than {limit:,} characters")
        write_line({"id": line.id} | _shown(await read(line.text, line.context(), embedder)))


def _shown(reading: Reading) -> dict[str, object]:
    dates = reading.when.dates if reading.when else ()
    times = reading.when.times if reading.when else ()
    return {
        "intent": reading.intent,
        "dates": [min(first for first, _ in dates), max(last for _, last in dates)] if dates else None,
        "times": [f"{minutes // 60:02}:{minutes % 60:02}" for minutes in times[0]] if times else None,
        "name": reading.name,
        "email": reading.email,
        "phone": reading.phone,
        "sure": reading.sure,
    }
