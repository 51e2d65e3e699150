import pytest
from msgspec.structs import replace

from deskbell.demo.businesses import SAMPLE_BUSINESSES, SAMPLES_DIR
from deskbell.flows.template import read_template, stock_template_file, stock_template_names
from deskbell.infra.errors import BadInput
from deskbell.infra.yaml_file import YamlFile
from deskbell.replay.examples import read_examples, replay_example

STOCK = {name: read_template(stock_template_file(name)) for name in stock_template_names()}
WITH_EXAMPLES = {name: (template, template.examples) for name, template in STOCK.items()} | {
    slug: read_examples(YamlFile.from_path(SAMPLES_DIR / f"{slug}.yaml"), SAMPLES_DIR)
    for slug in SAMPLE_BUSINESSES
}
CORE = "name: Mine\nsteps:\n- kind: service\n{own}- kind: contact\n- kind: slots\n- kind: confirm\n"


@pytest.mark.parametrize(
    ("source", "example"),
    [
        pytest.param(source, example, id=f"{name}: {example.name}")
        for name, (source, examples) in WITH_EXAMPLES.items()
        for example in examples
    ],
)
async def test_an_example_holds(runtime, source, example):
    result = await replay_example(runtime, source, example)
    assert not result.failure, "\n".join(result.transcript)


@pytest.mark.parametrize(
    "wrong",
    [
        {"booked": ()},
        {"booked": ("appointment 2027-03-08 10:00",)},
        {"status": "escalated"},
        {"mailed": ("offer to sam@example.com",)},
    ],
)
async def test_a_wrong_example_fails(runtime, wrong):
    result = await replay_example(runtime, STOCK["general"], replace(STOCK["general"].examples[0], **wrong))
    assert result.failure.startswith("expected")


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (CORE.format(own="").replace("- kind: confirm\n", ""), "line 2: steps: a flow needs a confirm step"),
        (CORE.format(own="- kind: riddle\n"), "line 4: kind: 'riddle' is not one of the choices"),
        (CORE.format(own="- {kind: text, label: Notes}\n"), "line 4: steps: the text step needs `ask`"),
        (CORE.format(own="- {kind: choice, ask: Which, label: Kind}\n"), "line 4: steps: a choice needs"),
        (CORE.format(own="") + "wording:\n  booked: See you {then}\n", "line 8: booked: {then} is not one"),
        (CORE.format(own="") + "colour: red\n", "line 7: colour: there is no such setting"),
    ],
)
def test_a_broken_template_names_its_line(text, error):
    with pytest.raises(BadInput) as refusal:
        read_template(YamlFile("mine.yaml", text.encode()))
    assert error in str(refusal.value)


async def test_a_new_industry_needs_no_python(open_shop):
    own = [
        {"kind": "text", "key": "pet", "label": "Pet", "ask": "Tell us about your pet."},
        {"kind": "consent", "label": "Patch test", "ask": "Agree to a test?", "services": ["colour"]},
    ]
    steps = [{"kind": "service"}, *own, {"kind": "contact"}, {"kind": "slots"}, {"kind": "confirm"}]
    shop = await open_shop(template={"name": "Grooming", "steps": steps})
    for service, then in (("cut", "contact"), ("colour", "consent")):
        visitor = await shop.visitor()
        await visitor.tap(f"service:{service}")
        assert (await visitor.say("A nervous spaniel, last groomed on Monday")).step == then
    assert (await visitor.say("no")).step == "consent"
    assert (await visitor.say("yes")).step == "contact"
    offer = await visitor.say("Mia Roy, mia@example.com")
    assert (await visitor.tap(offer.times[-1]["id"])).summary["Pet"].startswith("A nervous spaniel")
