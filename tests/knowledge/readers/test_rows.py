import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskbell.knowledge.schemas import MAX_BODY_LENGTH, MAX_ENTRIES
from tests.support.documents import bodies, contents, read, refusal, table

ROWS = [
    ["id", "title", "body", "audience", "effective_on"],
    ["1", "Where can I park?", 'Behind the café; it\'s free, and "easy".\nAsk us.', "visitor", "2027-03-18"],
    ["2", "Alarm code", "In the safe.", "internal", ""],
]
CLEAN = table(ROWS, lineterminator="\n")


def test_a_row_is_a_curated_entry_under_its_id():
    first, second = read("faq.csv", CLEAN).entries.values()
    assert (first.key, first.tier, first.content.source) == ("1", "curated", "faq.csv")
    assert (first.content.title, first.content.body) == (ROWS[1][1], ROWS[1][2])
    assert (first.content.effective_on, second.content.audience) == (date(2027, 3, 18), "internal")


SAVED_OTHERWISE = {
    "semicolons": table(ROWS, delimiter=";"),
    "tabs": table(ROWS, delimiter="\t"),
    "separator line": "sep=;\n" + table(ROWS, delimiter=";"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title above": "Our questions, 2027\n\n" + CLEAN,
    "empty rows": table([[], ROWS[0], [""] * 5, ROWS[1], ["  "], ROWS[2], [""] * 5]),
    "empty columns": table([["", *row, ""] for row in ROWS]),
    "header again": table([*ROWS[:2], ROWS[0], ROWS[2]]),
    "other order": table([row[::-1] for row in ROWS]),
    "other names": table([["ID", "Question ", "ANSWER", "Visibility", "Effective date"], *ROWS[1:]]),
    "other spelling": CLEAN.replace("internal", " Staff. ")
    .replace("visitor", "Ｐublic")
    .replace("\n1,", "\n1.0,"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "padding": CLEAN.replace("Alarm code", "Alarm\u00a0code\0"),
}


@pytest.mark.parametrize("how", SAVED_OTHERWISE)
def test_a_table_saved_another_way_gives_the_same_entries(how):
    assert read("faq.csv", SAVED_OTHERWISE[how]).entries == read("faq.csv", CLEAN).entries


PROSE = st.text('ab ,;|\t"\né', max_size=20).map(lambda text: f"x{text}x".replace("\n", "x\n"))


@given(st.lists(PROSE, min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_no_punctuation_in_an_answer_is_taken_for_the_separator(answers, separator):
    rows = [["question", "answer"], *([f"Q{number}", answer] for number, answer in enumerate(answers))]
    assert list(bodies("faq.csv", table(rows, delimiter=separator)).values()) == answers


def test_the_question_is_the_title_whichever_column_comes_first():
    findings = read("faq.csv", "Topic,Description,Question,Answer\nMoney,About cards,Cards?,Yes.")
    assert [(each.content.title, each.content.body) for each in findings.entries.values()] == [
        ("Cards?", "Yes.")
    ]
    assert "'Topic'" in findings.notes[0]


def test_what_is_left_out_is_noted():
    findings = read("faq.csv", "title,body,\nPayments,,\nCards?,Yes, all of them")
    assert len(findings.entries) == 1
    assert "row 2, which holds only 'Payments'" in findings.notes[0]
    assert "'column 3'" in findings.notes[1]


def test_rows_without_ids_keep_their_keys_when_others_are_added():
    before = read("faq.csv", "title,body\nCards?,Yes.").entries
    after = read("faq.csv", "title,body\nCash?,No.\nCards?,Yes.\nCards?,Debit too.").entries
    assert len(after) == 3
    assert before.items() <= after.items()


def test_an_exported_html_answer_becomes_markdown():
    assert bodies("faq.csv", "title,body\nCards?,<p>Yes &amp; <b>cash</b>.</p>") == {
        "Cards?": "Yes & **cash**."
    }


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("Cards?,Yes.\n", "No row names the columns"),
        ("title,body\n", "no entries"),
        ("", "empty"),
        ("title,body\nCards?,Yes, all.", "row 2: It has more cells than the header"),
        ('title,body\nCards?,"Yes.\nCash?,No.', "row 2: A quote"),
        ("title,body\n,Yes.", "row 2: It has no title"),
        ("id,title,body\n1,Cards?,Yes.\n1,Cash?,No.", "row 3: The id '1' is used twice"),
        ("title,body,body\nCards?,Yes.,No.", "Keep one"),
        ("id,title,solution\n1,Cards?,Yes.", "Is it one of 'solution'"),
        ("title,body\nCards?,#REF!", "formula has no result"),
        ("title,body\nPrice?,£35".encode("cp1252"), "CSV UTF-8"),
        pytest.param("title,body\nCards?," + "y" * (MAX_BODY_LENGTH + 1), "row 2: body", id="long body"),
        pytest.param("title,body" + "," * 2_000, "1,024 columns", id="wide"),
        pytest.param("title,body" + "\n" * 2_000_000, "1,048,576 lines", id="long"),
        pytest.param("title,body\n" + "a,b\n" * (MAX_ENTRIES + 1), "at most 10,000 entries", id="many"),
    ],
)
def test_a_table_that_cannot_be_read_is_refused_with_the_cause(data, cause):
    assert cause in refusal("faq.csv", data)


def test_json_lines_may_have_an_empty_body_and_any_field():
    rows = [
        {"id": 7, "title": "Card", "body": "", "questions": ["Lost it, help?, please", "A | B"]},
        {
            "id": 1.10,
            "title": "E42",
            "kind": "Known issue",
            "errorCode": 42,
            "status": "draft",
            "cause": None,
        },
    ]
    entries = read("kb.jsonl", "\r\n\r\n".join(map(json.dumps, rows)).encode("utf-8-sig")).entries
    assert entries["7"].content.questions == ("Lost it, help?, please", "A | B")
    issue = entries["1.1"].content
    assert (issue.kind, issue.error_code, issue.status, issue.cause) == ("known_issue", "42", "draft", "")


def test_only_a_line_end_ends_a_line_of_json():
    assert contents("kb.jsonl", '{"title": "A", "body": "one\u2028two"}')[0].body == "one\ntwo"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"title": "B"},', "line 2: Each line must be one JSON object"),
        ('[{"title": "B"}]', "no [ ] around it"),
        ('{"title": "B", "audience": "internal", "audience": "visitor"}', "given twice"),
        ('{"title": {"en": "B"}}', "title must be text"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_bad_line_of_json_is_refused_with_the_cause(line, cause):
    assert cause in refusal("kb.jsonl", f'{{"title": "A"}}\n{line}')


@pytest.mark.parametrize("answer", ["", "TBC", "???", "-", "<p>&nbsp;</p>"])
def test_a_row_with_no_answer_is_left_out_unless_it_is_a_draft(answer):
    rows = [["Cards?", "Yes.", "", ""], ["Cash?", answer, "live", "Coins?"], ["Dogs?", answer, "draft", ""]]
    data = table([["question", "answer", "status", "phrasings"], *rows])
    assert list(bodies("faq.csv", data)) == ["Cards?", "Dogs?"]
    assert read("faq.csv", data).notes == ["faq.csv: left out row 3, 'Cash?', which has no answer."]
    assert "has no answer" in refusal("faq.jsonl", json.dumps({"title": "Cash?", "body": answer}))


@given(
    st.lists(st.dates(date(2000, 1, 1), date(2060, 1, 1)), max_size=4),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%Y 09:00"]),
)
def test_one_date_settles_the_order_of_the_others(days, layout):
    days = [*days, date(2027, 3, 18)]
    rows = [[f"Q{day}", "Yes.", day.strftime(layout), days[0].strftime(layout)] for day in days]
    found = contents("faq.csv", table([["title", "body", "reviewed", "effective"], *rows]))
    assert [(each.reviewed_on, each.effective_on) for each in found] == [(day, days[0]) for day in days]


@pytest.mark.parametrize("others", [[], ["18/03/2027", "03/18/2027"]])
def test_dates_that_do_not_settle_their_order_are_refused(others):
    rows = [["title", "body", "reviewed"], *(["Q", "Yes.", day] for day in ["02/11/2027", *others])]
    assert "row 2: reviewed is '02/11/2027', which could mean two" in refusal("faq.csv", table(rows))
