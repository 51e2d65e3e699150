"""Forms filled in and sent as a browser would, so that a page and its handler are tested together."""

from tests.support.dashboard import SOON, parsed


def fields_of(form):
    found = {}
    for field in form.select("input[name], select[name], textarea[name]"):
        tickable = field.get("type") in ("checkbox", "radio")
        if field.find_parent("template") or (tickable and not field.has_attr("checked")):
            continue
        if field.name == "select":
            value = (field.select_one("[selected]") or field.option)["value"]
        else:
            value = field.text if field.name == "textarea" else field.get("value", "")
        found.setdefault(field["name"], []).append(value)
    return found


async def open_form(owner, path, action=None):
    """Returns a function that sends the form with some fields changed. None takes a field out."""
    form = (await owner.read(path)).select_one(f"main form[action$='{action or path.partition('?')[0]}']")

    async def send(changes=None, /, **more):
        fields = fields_of(form) | (changes or {}) | more
        data = {name: value for name, value in fields.items() if value is not None}
        return await owner.client.post(form["action"], data=data)

    return send


async def submit(owner, path, changes=None, /, action=None, **more):
    return await (await open_form(owner, path, action))(changes, **more)


def notice(response):
    return parsed(response).select_one("#notice")["data-notice"]


def refusal(response, status=422):
    assert response.status_code == status, response.text
    return response.text


TAKING_AWAY = ("/remove", "/archive", "/delete", "/cancel", "/decline", "/erase", "/close", "/leave", "-out")


BY_TYPE = {"date": str(SOON), "time": "10:00", "number": "1", "email": "kim@example.com"}


def filled_in(form):
    """As someone would send it. What may stay empty does, unless it has a type of its own."""
    for field in form.select("input[name], select[name], textarea[name], button[name]"):
        chosen = (
            (field.select_one("[selected]") or field.option or field) if field.name == "select" else field
        )
        value = field.text if field.name == "textarea" else chosen.get("value", "")
        if not field.find_parent("template"):
            yield field["name"], value or BY_TYPE.get(field.get("type"), "Kim" * field.has_attr("required"))
