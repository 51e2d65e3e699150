"""The steps for commands about a stretch of the diary: its bookings, its free times and blocking it."""

from msgspec.structs import replace

from deskbell.copilot.caller import Caller
from deskbell.copilot.exchanges import Answer, Question
from deskbell.copilot.plans import Step
from deskbell.copilot.stepping import take_step
from deskbell.understanding import copilot_commands as cc
from deskbell.understanding.periods import Period

ONE_STRETCH = "I couldn’t make out when. Give one day or one stretch, such as “Friday 2pm to 4pm”."
TAKEN_FOR_THE_DIARY = "I’m not sure that I followed, and took that as a question about the diary."


def clock_of(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


def period_input(period: Period) -> dict[str, object]:
    """In the fields that the booking tools share. An exact time is the minute that begins then."""
    given: dict[str, object] = {"day": period.first.isoformat()} if period.first else {}
    if period.last and period.last != period.first:
        given["last_day"] = period.last.isoformat()
    if period.minutes:
        start, end = period.minutes
        given |= {"from_time": clock_of(start), "to_time": clock_of(max(end, start + 1))}
    return given


async def take_diary_step(caller: Caller, tool: str, period: Period, given: dict[str, object]) -> Answer:
    given = {name: value for name, value in given.items() if value} | period_input(period)
    if tool == "block_time" and period.minutes and period.minutes[0] == period.minutes[1]:
        del given["to_time"]
        return Answer("step", "Until what time?", question=Question(tool, given, "to_time"))
    answer = await take_step(caller, Step(tool, given))
    return replace(answer, text=ONE_STRETCH) if period.unclear and answer.question else answer


async def run_diary_command(caller: Caller, command: cc.DiaryCommand) -> Answer:
    given: dict[str, object] = {"staff": command.staff}
    if isinstance(command, cc.BlockTime):
        return await take_diary_step(caller, "block_time", command.period, given)
    # Today is assumed only of a sure reading, so that a misread message is not told "No bookings".
    if command.sure and not command.period.first:
        given["day"] = caller.today.isoformat()
    if isinstance(command, cc.FindTimes):
        given["service"] = command.service
        return await take_diary_step(caller, "find_times", command.period, given)
    answer = await take_diary_step(caller, "list_bookings", command.period, given)
    is_empty = answer.results and not answer.results[0].data["ids"]
    return replace(answer, text=TAKEN_FOR_THE_DIARY) if is_empty and not command.sure else answer
