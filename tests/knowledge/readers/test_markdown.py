import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskbell.knowledge.readers.markdown import MAX_PART_LENGTH, MAX_UNSPLIT_LENGTH
from tests.support.documents import bodies, contents, read, refusal

FILLER = ("Words and more words. " * MAX_UNSPLIT_LENGTH)[:MAX_UNSPLIT_LENGTH] + "."
PAGE = "---\nid: 007\ntitle: No\nAudience: Internal\nlayout: post\ndescription: Brief\n---\n\nCafé text.\n"


@pytest.mark.parametrize(
    "data",
    [PAGE, PAGE.replace("\n", "  \r\n").encode("utf-8-sig"), f"\n\n{PAGE}".encode("utf-16")],
    ids=["clean", "Windows", "UTF-16"],
)
def test_front_matter_gives_the_fields_as_they_were_written(data):
    entries = read("page.md", data).entries
    content = entries["007"].content
    assert (len(entries), content.title, content.audience, content.body) == (
        1,
        "No",
        "internal",
        "Café text.",
    )


@pytest.mark.parametrize(
    ("text", "title", "body"),
    [
        ("# *Parking*\n\nFree.", "Parking", "Free."),
        ("Parking\n=======\nFree.", "Parking", "Free."),
        ("Free.<!-- The gate code is 1234. -->", "where to park", "Free."),
        ("---\n# no fields\n---\nFree.", "where to park", "Free."),
        ("---\nquestion: Parking?\nanswer: Free.\n---\n", "Parking?", "Free."),
    ],
)
def test_a_short_page_is_one_entry(text, title, body):
    assert bodies("where-to_park.md", text) == {title: body}


def test_a_long_page_is_split_at_its_headings_and_every_part_stays_internal():
    text = f"# Guide\nHello.\n## Keys\n{FILLER}\n```\n# code\n```\n## Closed on Mondays"
    entries = read("guide.md", f"---\naudience: internal\n---\n{text}").entries
    assert list(entries) == ["guide.md", "guide.md#keys", "guide.md#closed-on-mondays"]
    assert entries["guide.md#keys"].content.title == "Guide – Keys"
    assert {found.content.audience for found in entries.values()} == {"internal"}


def test_questions_as_headings_are_entries_however_short():
    assert bodies("faq.md", "# FAQ\n## Cards?\nYes.\n## Cash?\nNo.") == {"Cards?": "Yes.", "Cash?": "No."}


def test_a_heading_too_long_for_a_title_stays_in_the_text():
    assert bodies("intro.md", f"# {FILLER}\nEnd.") == {"intro": f"# {FILLER}\nEnd."}


def test_a_runbook_stays_whole():
    assert len(contents("reset.md", f"---\nkind: runbook\n---\n## First\n{FILLER}\n## Second\n{FILLER}")) == 1


@given(
    st.lists(
        st.tuples(st.integers(0, 4), st.sampled_from([1, 30, MAX_UNSPLIT_LENGTH, 3 * MAX_PART_LENGTH])),
        min_size=1,
        max_size=8,
    )
)
def test_splitting_loses_no_text_and_repeats_none(blocks):
    text = "\n\n".join(f"{'#' * level} Heading\n\n{'z' * length}" for level, length in blocks)
    entries = contents("guide.md", text)
    assert sum(each.body.count("z") for each in entries) == text.count("z")
    assert max(len(each.body) for each in entries) <= MAX_PART_LENGTH


def alias_bomb():
    levels = [f"l{level}: &l{level} [{', '.join([f'*l{level - 1}'] * 9)}]" for level in range(1, 12)]
    return "\n".join(["---", "l0: &l0 x", *levels, "---", "Text"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("---\naudience: internal\n\nText", "never closed"),
        ("--\naudience: internal\n--\nText", "would hide nothing there"),
        ("# Title\n\n---\nstatus: draft\n---\nText", "would hide nothing there"),
        ("---\naudience:internal\n---\nText", "would hide nothing there"),
        ('+++\naudience = "internal"\n+++\nText', "TOML"),
        ("---\nid: a\ntitle: Refunds: how\n---\nText", "line 3: this is not valid YAML"),
        ("---\naudience: internal\naudience: visitor\n---\nText", "given twice"),
        ("---\naudience: intern\n---\nText", "must be one of"),
        ("---\ntitle: Empty\n---\n", "no text"),
        pytest.param(f"---\ntags: {'[' * 50}{']' * 50}\n---\nText", "nested more than", id="deep"),
        pytest.param(alias_bomb(), "values", id="aliases"),
        pytest.param("word " * 2_000_001, "10,000,000 characters", id="long"),
    ],
)
def test_a_page_that_cannot_be_read_is_refused_with_the_cause(text, cause):
    assert cause in refusal("page.md", text)
