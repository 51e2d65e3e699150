"""A business's helpdesk settings (products, confidence bands, tools, runbooks) and their validation."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, field

from deskbell.helpdesk.runbook import Runbook, RunbookStep, ValueName, validate_runbook
from deskbell.infra.errors import BadInput
from deskbell.infra.yaml_file import KeyPath
from deskbell.tenants.schemas import Key, Name, Paragraph, Phrases, ShortText, StrictStruct
from deskbell.tools.policy import DeclaredRisk
from deskbell.tools.registry import built_in_tool_names
from deskbell.web.safe_client import parse_http_url

Fraction = Annotated[float, Meta(ge=0, le=1)]
ToolFields = Annotated[dict[ValueName, Literal["text", "number", "boolean"]], Meta(max_length=20)]

RESERVED_INPUT_NAMES = ("customer_id", "case_id", "tool")


class Product(StrictStruct, frozen=True, kw_only=True):
    key: Key
    name: Name
    """Matches the `product` of knowledge entries."""
    aliases: Phrases = ()


class CaseFilter(StrictStruct, frozen=True, kw_only=True):
    """Matches cases by product and category. A field that is left out matches any."""

    product: Key | None = None
    category: Name | None = None

    def covers(self, product: str | None, category: str) -> bool:
        same_category = not self.category or self.category.casefold() == category.casefold()
        return self.product in (None, product) and same_category


class ConfidenceBand(CaseFilter, frozen=True, kw_only=True):
    high: Fraction = 0.7
    """At this confidence or above, the agent goes ahead."""
    low: Fraction = 0.15
    """Under this it escalates. In between it asks."""


class NeedsPersonRule(CaseFilter, frozen=True, kw_only=True):
    phrases: Phrases = ()


class HttpTool(StrictStruct, frozen=True, kw_only=True):
    key: Key
    name: Name
    """What it does, as visitors are told it: "Check the export"."""
    description: Paragraph | None = None
    url: ShortText
    input: ToolFields = field(default_factory=dict)
    output: ToolFields = field(default_factory=dict)
    permission: Literal["signed_in", "anyone"] = "signed_in"
    risk: DeclaredRisk = "high"
    products: tuple[Key, ...] = ()
    seconds: Annotated[float, Meta(gt=0, le=20)] = 10


class Helpdesk(StrictStruct, frozen=True, kw_only=True):
    enabled: bool = True
    products: Annotated[tuple[Product, ...], Meta(max_length=50)] = ()
    bands: Annotated[tuple[ConfidenceBand, ...], Meta(max_length=100)] = ()
    needs_a_person: Annotated[tuple[NeedsPersonRule, ...], Meta(max_length=100)] = ()
    tools: Annotated[tuple[HttpTool, ...], Meta(max_length=100)] = ()
    runbooks: Annotated[tuple[Runbook, ...], Meta(max_length=200)] = ()

    def product(self, key_or_name: str | None) -> Product | None:
        wanted = (key_or_name or "").casefold()
        return next((each for each in self.products if wanted in (each.key, each.name.casefold())), None)

    def tool(self, key: str | None) -> HttpTool | None:
        return next((each for each in self.tools if each.key == key), None)

    def band_for(self, product: str | None, category: str) -> ConfidenceBand:
        """Returns the most specific band that matches: a category counts for more than a product."""
        fitting = [band for band in self.bands if band.covers(product, category)]
        return max(
            fitting, key=lambda band: (bool(band.category), bool(band.product)), default=ConfidenceBand()
        )


def validate_helpdesk(helpdesk: Helpdesk) -> Iterator[tuple[str, KeyPath]]:
    """Yields each problem with the settings, and its path in their file."""
    for section in ("products", "tools", "runbooks"):
        for key, count in Counter(each.key for each in getattr(helpdesk, section)).items():
            if count > 1:
                yield f"the key {key} is used twice", (section,)
    for section in ("bands", "needs_a_person", "tools", "runbooks"):
        for index, each in enumerate(getattr(helpdesk, section)):
            for key in each.products if section == "tools" else filter(None, [each.product]):
                if key not in (product.key for product in helpdesk.products):
                    yield f"{key} is not listed under `products`", (section, index)
    for index, band in enumerate(helpdesk.bands):
        if band.low > band.high:
            yield "`low` cannot be above `high`", ("bands", index)
    for index, rule in enumerate(helpdesk.needs_a_person):
        if rule == NeedsPersonRule():
            yield "give a product, a category or phrases", ("needs_a_person", index)
    for index, tool in enumerate(helpdesk.tools):
        yield from ((problem, ("tools", index)) for problem in _validate_tool(tool))
    for index, runbook in enumerate(helpdesk.runbooks):
        for problem, path in list(validate_runbook(runbook)) or _validate_runbook_tools(helpdesk, runbook):
            yield problem, ("runbooks", index, *path)


def _validate_tool(tool: HttpTool) -> Iterator[str]:
    try:
        parse_http_url(tool.url)
    except BadInput as error:
        yield str(error)
    if tool.key in built_in_tool_names():
        yield f"{tool.key} is the name of a built-in tool"
    for name in tool.input.keys() & RESERVED_INPUT_NAMES:
        yield f"{name} cannot be an input: Deskbell sends it, and never takes it from the chat"


def _validate_runbook_tools(helpdesk: Helpdesk, runbook: Runbook) -> Iterator[tuple[str, KeyPath]]:
    known: set[str] = set()
    for index, step in enumerate(runbook.steps):
        if step.tool or step.poll:
            tool = helpdesk.tool(step.tool or step.poll)
            if problem := _validate_tool_step(step, tool, known):
                yield problem, ("steps", index)
            known.update(tool.output if tool else ())
        known.update(filter(None, [step.save_as]))


def _validate_tool_step(step: RunbookStep, tool: HttpTool | None, known: set[str]) -> str | None:
    if not tool:
        return f"{step.tool or step.poll} is not listed under `tools`"
    if step.poll and tool.risk != "low":
        return "only a low-risk tool can be polled"
    if missing := tool.input.keys() - known - step.input.keys():
        return f"{tool.key} needs {min(missing)}: save it in an earlier step, or give it under `input`"
    tested = {*step.expect, *(name for branch in step.branches for name in branch.when)}
    if unknown := tested - tool.output.keys() - (set() if step.poll else known):
        return f"{min(unknown)} is not in the output of {tool.key}"
    return None
