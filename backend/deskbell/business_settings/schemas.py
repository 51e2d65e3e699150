"""The types and the error shared by edits of settings."""

from typing import Any, Literal

from deskbell.infra.errors import BadInput
from deskbell.infra.yaml_file import KeyPath

SettingsDict = dict[str, Any]

ItemKind = Literal["services", "staff", "resources"]


class BadSetting(BadInput):
    """An invalid setting. It keeps its cause and path apart, so that a form can show its own label."""

    def __init__(self, cause: str, place: KeyPath) -> None:
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place)
        super().__init__(f"{path.removeprefix('.')}: {cause}" if path else cause)
        self.cause = cause
        self.place = place
