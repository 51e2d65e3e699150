"""What can be told without a connection: settings, files and room."""

import shutil
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from ipaddress import ip_network
from urllib.parse import urlsplit

from huggingface_hub import try_to_load_from_cache

from deskbell.cli.doctor.findings import Finding, cause, fault, fine, note
from deskbell.infra.errors import Refusal
from deskbell.infra.paths import BUILT, data_dir
from deskbell.infra.settings import LOCAL_MODEL, PREFIX, Settings
from deskbell.understanding.encoder import BASE_MODEL

LEAST_FREE_BYTES = 500_000_000
LOOPBACK = ("127.0.0.1", "localhost", "::1")


def check_settings(settings: Settings, environment: Mapping[str, str]) -> Iterator[Finding]:
    known = [name.upper() for name in Settings.__struct_fields__]
    for name in sorted(environment):
        if name.startswith(PREFIX) and (given := name.removeprefix(PREFIX)) not in known:
            if meant := get_close_matches(given, known, n=1, cutoff=0.8):
                yield fault(f"{name} is not a setting, and is ignored.", f"Did you mean {PREFIX}{meant[0]}?")
            else:
                yield note(f"{name} is not a setting, and is ignored.")
    yield _public_address(settings.public_url)
    yield from _networks("TRUSTED_PROXIES", settings.trusted_proxies.replace("*", ""))
    yield from _networks("ALLOWED_NETWORKS", settings.allowed_networks)
    if settings.trusted_proxies == "*":
        yield note("Any visitor can claim any address.", "Name your proxy in DESKBELL_TRUSTED_PROXIES.")
    if settings.rate_limits == "off":
        yield note("Nothing caps what a visitor can send.", "Unset DESKBELL_RATE_LIMITS after load tests.")
    if settings.show_signed_links == "on":
        yield note("Staff can use customers' links.", "Unset DESKBELL_SHOW_SIGNED_LINKS outside demos.")
    if settings.plans:
        yield _plans(settings)


def _public_address(url: str) -> Finding:
    remedy = "Put a proxy with TLS in front, and set DESKBELL_PUBLIC_URL to its https address."
    try:
        host = urlsplit(url).hostname
    except ValueError as error:
        return fault(f"DESKBELL_PUBLIC_URL is wrong: {cause(error)}.", remedy)
    if host in LOOPBACK:
        return note(f"Links lead to {url}, which works on this machine only.", remedy)
    if url.startswith("http:"):
        return fault(f"Passwords and chats travel to {url} in the clear.", remedy)
    return fine(f"Links lead to {url}.")


def _networks(name: str, value: str) -> Iterator[Finding]:
    for each in value.replace(",", " ").split():
        try:
            ip_network(each)
        except ValueError as error:
            yield fault(
                f"{PREFIX}{name} is wrong: {error}.", "Give addresses, or ranges such as 10.1.0.0/16."
            )


def _plans(settings: Settings) -> Finding:
    from deskbell.billing.plans import catalog_of

    try:
        catalog_of(settings)
    except Refusal as refusal:
        return fault(f"The plans cannot be read: {cause(refusal)}.", "Correct the file in DESKBELL_PLANS.")
    return fine("The plans can be read.")


def check_machine(settings: Settings) -> Iterator[Finding]:
    if not (BUILT / "widget.js").exists():
        yield fault("The widget is not built.", "Run scripts/setup, or install the package again.")
    for model in dict.fromkeys(
        [LOCAL_MODEL, LOCAL_MODEL if settings.embedding_url else settings.embedding_model]
    ):
        yield _model(model, "onnx/model_quantized.onnx")
    yield _model(BASE_MODEL, "model.safetensors")
    if not settings.database_url:
        yield _room(settings)


def _model(model: str, file: str) -> Finding:
    try:
        if isinstance(try_to_load_from_cache(model, file), str):
            return fine(f"{model} is downloaded.")
    except (ValueError, OSError) as error:
        return fault(
            f"{model} cannot be loaded: {cause(error)}.", "Check DESKBELL_EMBEDDING_MODEL and HF_HOME."
        )
    return note(
        f"`deskbell serve` will download {model}. Until it has, visitors can book only by tapping.",
        "If it is running, look for `models missing` in its log.",
    )


def _room(settings: Settings) -> Finding:
    folder = data_dir(settings)
    try:
        free = shutil.disk_usage(next(each for each in (folder, *folder.parents) if each.exists())).free
    except OSError as error:
        return fault(f"{folder} is out of reach: {error.strerror}.", "Check DESKBELL_DATA_DIR.")
    text = f"{folder} has {free / 1e9:.1f} GB free."
    return (
        fine(text) if free >= LEAST_FREE_BYTES else fault(text, "Make room: a full disk stops the database.")
    )
