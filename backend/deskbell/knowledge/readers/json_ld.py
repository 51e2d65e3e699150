"""Reads the JSON-LD that a page gives search engines, and the questions and answers in it."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from deskbell.knowledge.readers.html_text import Element

MAX_QUESTIONS = 500


def read_json_ld(page: Element) -> Iterator[object]:
    """Yields the value of each script, with fractions as text. Broken scripts are passed over."""
    decoder = json.JSONDecoder(strict=False, parse_float=str)
    for script in page.iter("script"):
        if "ld+json" in script.get("type", "").lower():
            # Plugins wrap it in comments or CDATA, and leave line breaks in strings and commas at the end.
            text = re.sub(r",(?=\s*[\]}])", "", (script.text or "").replace("<![CDATA[", ""))
            if start := re.search(r"[\[{]", text):
                with suppress(ValueError, RecursionError):
                    yield decoder.raw_decode(text, start.start())[0]


def find_questions(page: Element) -> dict[str, str]:
    """Maps each schema.org Question to its accepted answer, both as HTML."""
    nodes = list(_find_nodes(page))
    answers = {node["@id"]: node for node in nodes if isinstance(node.get("@id"), str) and "text" in node}
    found: dict[str, str] = {}
    for node in nodes:
        answer = _first(node.get("acceptedAnswer"))
        if isinstance(answer, dict):
            answer = answers.get(str(answer.get("@id")), {}) | answer
            answer = answer.get("text")
        question = _read_text(node.get("name") or node.get("text"))
        if question and (text := _read_text(answer)) and len(found) < MAX_QUESTIONS:
            found.setdefault(question, text)
    return found


def _find_nodes(page: Element) -> Iterator[dict[str, Any]]:
    for value in read_json_ld(page):
        with suppress(RecursionError):
            yield from _walk(value)


def _walk(value: object) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from _walk(each)


def _first(value: object) -> object:
    return value[0] if isinstance(value, list) and value else value


def _read_text(value: object) -> str:
    if isinstance(value := _first(value), dict):
        value = value.get("@value")
    if not isinstance(value, str):
        return ""
    text = value.encode(errors="ignore").decode().strip()
    return html.unescape(text) if "&lt;/" in text else text
