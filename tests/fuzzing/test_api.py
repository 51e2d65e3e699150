"""No request makes the API fail. These walk the OpenAPI document, so a new route is covered unnamed."""

import base64
import json
from dataclasses import replace

import hypothesis
import pytest
import schemathesis
from hypothesis import strategies as st
from schemathesis.core import NOT_SET

from tests.fuzzing.api import Api, Call
from tests.fuzzing.junk import MOMENTS, spoiled, value_for
from tests.support.dashboard import TRADES


@pytest.fixture
async def api(open_shop, elsewhere, failures):
    return await Api.of(await open_shop(**TRADES), elsewhere.url)


def generated(operation, count, seed):
    """Requests that fit the document, and requests that only just do not."""
    cases, modes = [], [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count, phases=["generate"], suppress_health_check=list(hypothesis.HealthCheck)
    )
    @hypothesis.given(st.one_of(modes))
    def collect(case):
        cases.append(case)

    collect()
    return cases


def with_real_values(dice, given, real):
    if not isinstance(given, dict):
        return given
    return {
        name: real[name] if name in real and dice.random() < 0.7 else each for name, each in given.items()
    }


async def reads_still_work(api, failures):
    """Junk that was accepted must not break what shows it."""
    for method, route in api.operations():
        if method == "GET":
            failures.watch(await api.send(api.usual_call(method, route)))


async def test_nothing_that_schemathesis_generates_fails(api, failures, dice, effort, seed):
    schema = schemathesis.openapi.from_dict(api.document)
    for method, route in api.operations():
        usual = api.usual_call(method, route)
        for case in generated(schema[route][method], 3 * effort, seed):
            real = api.usual_values()
            path = usual.path if dice.random() < 0.9 else usual.path | (case.path_parameters or {})
            body = usual.body if case.body is NOT_SET else with_real_values(dice, case.body, real)
            call = Call(method, route, path, with_real_values(dice, dict(case.query or {}), real), body)
            failures.watch(await api.send(call), call.body)
    await reads_still_work(api, failures)
    failures.check()


def forged_cursor(dice, api):
    position = [dice.choice(MOMENTS), str(api.ids["id"])]
    return base64.urlsafe_b64encode(json.dumps(position).encode()).decode()


def spoiled_calls(dice, api, call):
    """One for each parameter and field, with junk that passes for its type, and one spoiled anywhere."""
    operation = api.document["paths"][call.route][call.method.lower()]
    for each in operation.get("parameters", ()):
        name, junk = each["name"], value_for(dice, each["schema"])
        if each["in"] == "query" and junk is not None:
            junk = forged_cursor(dice, api) if name == "cursor" else junk
            yield replace(call, query=call.query | {name: junk})
        elif each["in"] == "path" and junk is not None and name != "slug":
            yield replace(call, path=call.path | {name: junk})
    for name, field, _ in api.fields_of(operation):
        if (junk := value_for(dice, field)) is not None:
            yield replace(call, body=call.body | {name: junk})
    if call.body and isinstance(call.body, dict):
        yield replace(call, body=spoiled(dice, call.body))


async def test_no_valid_request_with_one_value_spoiled_fails(api, failures, dice, tries):
    for method, route in api.operations():
        for _ in tries(0.5):
            for call in spoiled_calls(dice, api, api.usual_call(method, route)):
                response = failures.watch(await api.send(call), call.body)
                if response.is_success and method != "GET" and ("/helpdesk" in route or "/template" in route):
                    await api.look_again()
    await reads_still_work(api, failures)
    failures.check()


async def test_no_spoiled_settings_fail(api, failures, dice, tries):
    route, settings = "/api/v1/{slug}/admin/settings", api.settings
    settings |= {"overrides": {"2030-12-24": ["09:00-12:00"]}, "time_off": ["2030-05-06"]}
    for _ in tries(10):
        name = dice.choice(sorted(settings))
        call = Call("PATCH", route, {"slug": api.shop.slug}, {}, spoiled(dice, {name: settings[name]}))
        if failures.watch(await api.send(call), call.body).is_success:
            for read in ("/slots", "/admin/today", "/admin/settings", "/widget"):
                failures.watch(await api.send(api.usual_call("GET", f"/api/v1/{{slug}}{read}")), call.body)
    failures.check()
