"""A template in a visitor's language. Stock text is known by its English, so an owner's own is left alone."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import yaml
from msgspec import Struct, convert
from msgspec.structs import replace

from deskbell.flows.template import Option, Step, Template
from deskbell.tenants.languages import Language


class Translations(Struct, frozen=True):
    texts: dict[str, str] = {}
    phrases: dict[str, list[str]] = {}

    def text(self, english: str) -> str:
        return self.texts.get(english, english)

    def heard_as(self, english: Sequence[str]) -> tuple[str, ...]:
        """The English still counts."""
        own = [phrase for each in english for phrase in self.phrases.get(each, ())]
        return tuple(dict.fromkeys([*english, *own, *map(_without_accents, own)]))


def _without_accents(phrase: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFD", phrase) if not unicodedata.combining(each))


@cache
def translations(language: Language) -> Translations:
    if language == "en":
        return Translations()
    file = Path(__file__).with_name("translations") / f"{language}.yaml"
    return convert(yaml.load(file.read_bytes(), yaml.CBaseLoader), Translations)


def translated(template: Template, language: Language) -> Template:
    """All but the sample questions, which are translated on their chips and still read in English."""
    to = translations(language)
    return replace(
        template,
        steps=tuple(_step(step, to) for step in template.steps),
        wording={key: to.text(line) for key, line in template.wording.items()},
        safety=tuple(
            replace(danger, phrases=to.heard_as(danger.phrases), advice=to.text(danger.advice))
            for danger in template.safety
        ),
    )


def _step(step: Step, to: Translations) -> Step:
    return replace(
        step,
        label=step.label and to.text(step.label),
        ask=step.ask and to.text(step.ask),
        options=tuple(_option(option, to) for option in step.options),
    )


def _option(option: Option, to: Translations) -> Option:
    return replace(
        option,
        label=to.text(option.label),
        aliases=to.heard_as(option.aliases),
        notice=option.notice and to.text(option.notice),
        notices=tuple(replace(each, text=to.text(each.text)) for each in option.notices),
    )
