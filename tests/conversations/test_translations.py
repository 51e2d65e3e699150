"""Everything stock has a translation, with the same placeholders."""

import json
import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from deskbell.conversations.wording import Wording, stock_lines
from deskbell.flows.template import FlowTemplate, read_template, stock_template_file, stock_template_names
from deskbell.flows.translation import load_translations, translate_template
from deskbell.infra.codec import from_plain
from deskbell.understanding.commands import Danger
from deskbell.understanding.context import SafetyAdvice
from tests.understanding.situations import PLUMBER, understood

WIDGET = Path(__file__).parents[2] / "widget/src"

pytestmark = pytest.mark.parametrize("language", ["es", "fr", "de"])


def placeholders(texts):
    return {key: set(re.findall(r"\{\w*\}", text)) for key, text in texts.items() if text}


def texts_of(template):
    for step in template.steps:
        yield from (step.label, step.ask)
        for option in step.options:
            yield from (option.label, option.notice, *(each.text for each in option.notices))
    yield from (*template.wording.values(), *template.sample_questions)
    yield from (danger.advice for danger in template.safety)


def english_widget_strings():
    """Read from the source, where each is `name: "text"` inside `name = {` or `name: {`."""
    path = []
    source = (WIDGET / "shared/strings.ts").read_text().partition("export interface")[0]
    for opens, name, text in re.findall(
        r'(\w+)(?: =|:) \{$|(\w+):\s+"(.*)",$|^ *\}[,;]$', source, re.MULTILINE
    ):
        if name:
            yield (*path, name), text
        elif opens:
            path.append({"launcherStrings": "launcher", "strings": "chat"}.get(opens, opens))
        else:
            path.pop()


def flat(value, path=()):
    if isinstance(value, str):
        return {path: value}
    return {key: text for name, inner in value.items() for key, text in flat(inner, (*path, name)).items()}


def test_every_line_is_translated(language):
    assert placeholders(stock_lines(language)) == placeholders(stock_lines())


def test_every_widget_string_is_translated(language):
    strings = flat(json.loads((WIDGET / f"translations/{language}.json").read_text()))
    assert placeholders(strings) == placeholders(dict(english_widget_strings()))
    assert strings["launcher", "language"] == language


def test_every_stock_template_is_translated(language):
    templates, to = (
        [read_template(stock_template_file(name)) for name in stock_template_names()],
        load_translations(language),
    )
    english = {text: text for template in templates for text in texts_of(template)}
    assert placeholders({text: to.texts.get(text) for text in english}) == placeholders(english)
    for template in templates:
        alarms = [each.aliases for step in template.steps for each in step.options if each.escalate]
        for phrases in (*alarms, *(danger.phrases for danger in template.safety)):
            assert to.phrase_variants(phrases) != phrases


def test_a_missing_line_is_said_in_english(language, monkeypatch):
    monkeypatch.delitem(stock_lines(language), "thanks_name")
    assert Wording("Shop", {}, language)("thanks_name", name="Ana") == "Thanks, Ana."


def test_an_owners_own_text_stays_as_written(language):
    steps = [{"kind": "address", "label": "Address", "ask": "Where is the boat moored?"}]
    template = from_plain({"name": "Boats", "steps": steps, "wording": {"hello": "Ahoy!"}}, FlowTemplate)
    result = translate_template(template, language)
    assert result.steps[0].label in ("Dirección", "Adresse")
    assert (result.steps[0].ask, result.wording) == ("Where is the boat moored?", {"hello": "Ahoy!"})


def test_danger_is_heard_and_its_denial_is_not(language):
    template = translate_template(read_template(stock_template_file("trades")), language)
    *dangers, denied = {
        "es": ("Huele a gas en la cocina", "me dio una descarga electrica", "no huele a gas"),
        "fr": ("Ça sent le gaz ici", "il y a des etincelles", "une fuite, sans odeur de gaz"),
        "de": ("Es riecht stark nach Gas!", "der CO-Melder piept", "kein Gasgeruch"),
    }[language]
    context = replace(
        PLUMBER, safety=tuple(SafetyAdvice(each.phrases, each.advice) for each in template.safety)
    )
    for text in (*dangers, "I smell gas"):
        assert understood(text, context).find(Danger).advice in load_translations(language).texts.values()
    assert not understood(denied, context).find(Danger, sure=True)
