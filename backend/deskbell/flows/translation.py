"""Translates a template's stock text into a visitor's language, leaving the owner's own text alone."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import yaml
from msgspec import Struct, convert
from msgspec.structs import replace

from deskbell.flows.template import FlowStep, FlowTemplate, StepOption
from deskbell.tenants.labels import Language


class TemplateTranslations(Struct, frozen=True):
    texts: dict[str, str] = {}
    phrases: dict[str, list[str]] = {}

    def text(self, english: str) -> str:
        return self.texts.get(english, english)

    def phrase_variants(self, english: Sequence[str]) -> tuple[str, ...]:
        """The English phrases, and their translations with and without accents."""
        own = [phrase for each in english for phrase in self.phrases.get(each, ())]
        return tuple(dict.fromkeys([*english, *own, *map(_strip_accents, own)]))


def _strip_accents(phrase: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFD", phrase) if not unicodedata.combining(each))


@cache
def load_translations(language: Language) -> TemplateTranslations:
    if language == "en":
        return TemplateTranslations()
    file = Path(__file__).with_name("translations") / f"{language}.yaml"
    return convert(yaml.load(file.read_bytes(), yaml.CBaseLoader), TemplateTranslations)


def translate_template(template: FlowTemplate, language: Language) -> FlowTemplate:
    """Translates all but the sample questions, which are translated only on their chips."""
    table = load_translations(language)
    return replace(
        template,
        steps=tuple(_translate_step(step, table) for step in template.steps),
        wording={key: table.text(line) for key, line in template.wording.items()},
        safety=tuple(
            replace(danger, phrases=table.phrase_variants(danger.phrases), advice=table.text(danger.advice))
            for danger in template.safety
        ),
    )


def _translate_step(step: FlowStep, table: TemplateTranslations) -> FlowStep:
    return replace(
        step,
        label=step.label and table.text(step.label),
        ask=step.ask and table.text(step.ask),
        options=tuple(_translate_option(option, table) for option in step.options),
    )


def _translate_option(option: StepOption, table: TemplateTranslations) -> StepOption:
    return replace(
        option,
        label=table.text(option.label),
        aliases=table.phrase_variants(option.aliases),
        notice=option.notice and table.text(option.notice),
        notices=tuple(replace(each, text=table.text(each.text)) for each in option.notices),
    )
