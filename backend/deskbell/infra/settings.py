"""The operator's settings: each field is read from the variable DESKBELL_<FIELD>."""

import os
import re
from collections.abc import Mapping
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from deskbell.infra.errors import BadInput

ENV_PREFIX = "DESKBELL_"
LOCAL_EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
"""Reads messages and compares tickets, whatever embeds the knowledge: those thresholds fit no other."""

HttpUrl = Annotated[str, Meta(pattern=r"^https?://\S+$")]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    data_dir: str | None = None
    cache_dir: str | None = None
    database_url: str | None = None
    owner_database_url: str | None = None
    direct_database_url: str | None = None
    secret: Annotated[str, Meta(min_length=32)] | None = None
    database_connections: Annotated[int, Meta(ge=2)] = 10
    job_lease_seconds: Annotated[float, Meta(ge=2, le=600)] = 30

    public_url: Annotated[str, Meta(pattern=r"^https?://[^/\s]+$")] = "http://127.0.0.1:8000"
    chat_url: Annotated[str, Meta(pattern=r"^https?://[^/\s]+$")] = ""
    trusted_proxies: str = "127.0.0.1"
    allowed_networks: str = ""
    sign_up: Literal["on", "off"] = "on"
    rate_limits: Literal["on", "off"] = "on"
    metrics_token: Annotated[str, Meta(min_length=16)] | None = None
    github_url: HttpUrl = "https://api.github.com"
    max_message_length: Annotated[int, Meta(ge=100, le=50_000)] = 10_000

    mail_from: Annotated[str, Meta(pattern=r"^[\w.+-]+@[\w.-]+$")] = "desk@deskbell.invalid"
    mail_per_second: Annotated[float, Meta(gt=0)] = 2
    mail_seconds: Annotated[float, Meta(gt=0, le=600)] = 30
    mail_addresses_per_day: Annotated[int, Meta(ge=10)] = 3000
    show_signed_links: Literal["on", "off"] = "off"
    resend_api_key: str | None = None
    resend_webhook_secret: Annotated[str, Meta(pattern=r"^whsec_[A-Za-z0-9+/=]+$")] | None = None
    smtp_url: Annotated[str, Meta(pattern=r"^smtp(s|\+starttls)?://\S+$")] | None = None

    embedding_model: str = LOCAL_EMBEDDING_MODEL
    embedding_url: HttpUrl | None = None
    embedding_api_key: str | None = None
    embedding_calibration: str | None = None

    main_model: str | None = None
    small_model: str | None = None
    model_url: HttpUrl | None = None
    model_api_key: str | None = None
    model_read_seconds: Annotated[float, Meta(gt=0, le=120)] = 5
    model_write_seconds: Annotated[float, Meta(gt=0, le=120)] = 20
    copilot_seconds: Annotated[float, Meta(gt=0, le=300)] = 45
    model_tokens_per_day: Annotated[int, Meta(ge=0)] = 500_000
    model_prices: Annotated[str, Meta(pattern=r"^([^\s,=]+=\d+(\.\d+)?/\d+(\.\d+)?(,|$))*$")] = ""
    model_limit_parameter: Literal["max_completion_tokens", "max_tokens"] = "max_completion_tokens"
    model_reasoning_effort: str | None = None
    model_web_search: Literal["on", "off"] = "off"
    history_turns: Annotated[int, Meta(ge=0, le=50)] = 6
    searxng_url: HttpUrl | None = None

    google_client_id: str | None = None
    google_client_secret: str | None = None
    google_url: HttpUrl | None = None

    stripe_key: Annotated[str, Meta(pattern=r"^[sr]k_(test|live)_\w+$")] | None = None
    stripe_webhook_secret: str | None = None
    stripe_connect_secret: str | None = None
    stripe_accounts_secret: str | None = None
    stripe_url: HttpUrl | None = None
    stripe_seconds: Annotated[float, Meta(gt=0, le=80)] = 8
    plans: str | None = None

    def __post_init__(self) -> None:
        if self.embedding_url and self.embedding_model == LOCAL_EMBEDDING_MODEL:
            raise ValueError(f"{ENV_PREFIX}EMBEDDING_URL needs {ENV_PREFIX}EMBEDDING_MODEL too")
        for name, needed in (
            ("direct_database_url", "database_url"),
            ("plans", "stripe_webhook_secret"),
            ("stripe_webhook_secret", "stripe_key"),
            ("stripe_connect_secret", "stripe_key"),
            ("stripe_accounts_secret", "stripe_connect_secret"),
        ):
            if getattr(self, name) and not getattr(self, needed):
                raise ValueError(f"{ENV_PREFIX}{name.upper()} needs {ENV_PREFIX}{needed.upper()} too")


def load_settings(environment: Mapping[str, str] = os.environ) -> Settings:
    values = {}
    for name, value in environment.items():
        if name.startswith(ENV_PREFIX) and value:
            is_origin = name.endswith(("PUBLIC_URL", "CHAT_URL"))
            values[name.removeprefix(ENV_PREFIX).lower()] = value.rstrip("/") if is_origin else value
    try:
        return msgspec.convert(values, Settings, strict=False)
    except msgspec.ValidationError as error:
        message = re.sub(r"\$\.(\w+)", lambda match: ENV_PREFIX + match[1].upper(), str(error))
        raise BadInput(message) from None
