"""The rules of importing again, over any history of imports and edits."""

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from deskbell.infra.ids import new_id
from deskbell.knowledge.import_merge import plan_import
from deskbell.knowledge.readers.findings import ImportFindings, ParsedEntry
from deskbell.knowledge.schemas import EntryContent

SOURCE = new_id()
FIELDS = {
    "title": st.sampled_from(["Parking", "Dogs", "Vouchers"]),
    "body": st.sampled_from(["Yes.", "No.", "Please ask us at the front desk.", ""]),
    "status": st.sampled_from(["published", "draft", "unpublished"]),
    "audience": st.sampled_from(["visitor", "internal"]),
}
keys = st.sampled_from("abc")
imports = st.tuples(
    st.just("import"), st.dictionaries(keys, st.builds(EntryContent, **FIELDS)), st.booleans()
)
edits = st.tuples(st.just("edit"), keys, st.fixed_dictionaries({}, optional=FIELDS))
deletions = st.tuples(st.just("delete"), keys, st.none())


def findings_of(contents, **more):
    return ImportFindings(
        {key: ParsedEntry(key, content, "curated") for key, content in contents.items()}, **more
    )


@given(st.lists(imports | edits | deletions, min_size=4, max_size=14))
def test_an_import_never_widens_overwrites_or_revives(history):
    entries, deleted, typed = {}, set(), {}
    allowed = {}  # Each entry's status and audience, leaving aside that its source may have lost it.
    for action, subject, detail in history:
        by_key = {entry.key: entry for entry in entries.values()}
        if action == "edit" and (entry := by_key.get(subject)):
            entries[entry.id] = entry.edited(replace(entry.content, **detail))
            changed = {
                name: detail[name] for name in entries[entry.id].content.differing_fields(entry.content)
            }
            typed[entry.id] = typed.get(entry.id, {}) | changed
            allowed[entry.id] = replace(allowed[entry.id], **changed)
        elif action == "delete" and subject in by_key:
            deleted.add(entries.pop(by_key[subject].id).key)
        elif action == "import":
            before, findings = entries, findings_of(subject)
            plan = plan_import(SOURCE, findings, list(before.values()), deleted, detail)
            entries = before | {entry.id: entry for entry in plan.entries}
            now = {entry.key: entry for entry in entries.values()}
            assert len(now) == len(entries)
            assert subject.keys() - deleted <= now.keys() and not deleted & now.keys()
            assert plan_import(SOURCE, findings, list(entries.values()), deleted, detail).entries == []
            for entry in entries.values():
                given = subject.get(entry.key)
                check(entry.content, allowed.get(entry.id), given, typed.get(entry.id, {}), detail)
                if given:
                    allowed[entry.id] = entry.content


def check(content, before, given, typed, as_drafts):
    for name in ("title", "body"):
        assert getattr(content, name) == typed.get(name, getattr(given or before, name))
    for name, widest in (("status", "published"), ("audience", "visitor")):
        if getattr(content, name) == widest:
            assert getattr(before or given, name) == widest
            assert typed.get(name) == widest or not given or getattr(given, name) == widest
    if content.status == "published":
        assert before or not as_drafts
        assert given or typed


def test_an_entry_that_its_source_lost_for_a_while_comes_back():
    site = findings_of({"a": EntryContent(title="Parking")})
    first = plan_import(SOURCE, site, [], set(), False).entries
    down = plan_import(SOURCE, findings_of({}), first, set(), False).entries
    back = plan_import(SOURCE, site, down, set(), False).entries
    assert [entry.content.status for entry in first + down + back] == [
        "published",
        "unpublished",
        "published",
    ]


def test_the_owner_is_told_when_a_source_asks_for_a_wider_audience():
    internal = EntryContent(title="Margins", audience="internal")
    entries = plan_import(SOURCE, findings_of({"a": internal}), [], set(), False).entries
    plan = plan_import(SOURCE, findings_of({"a": EntryContent(title="Margins")}), entries, set(), False)
    assert plan.entries[0].content == internal
    assert plan.report.notes == ["Kept hidden, as an import never shows more than before: “Margins”."]


def test_a_source_hides_what_a_person_published_only_by_saying_something_new():
    draft = EntryContent(title="Parking", status="draft")
    (entry,) = plan_import(SOURCE, findings_of({"a": draft}), [], set(), False).entries
    published = entry.edited(replace(draft, status="published"))
    assert plan_import(SOURCE, findings_of({"a": draft}), [published], set(), False).entries == []
    withdrawn = findings_of({"a": replace(draft, status="unpublished")})
    assert (
        plan_import(SOURCE, withdrawn, [published], set(), False).entries[0].content.status == "unpublished"
    )


def test_a_new_heading_does_not_free_an_entry_that_was_made_internal():
    margins = EntryContent(title="Margins", body="We add forty per cent.")
    (entry,) = plan_import(SOURCE, findings_of({"guide#margins": margins}), [], set(), False).entries
    hidden = entry.edited(replace(margins, audience="internal"))
    renamed = findings_of({"guide#our-margins": replace(margins, title="Our margins")})
    (after,) = plan_import(SOURCE, renamed, [hidden], set(), False).entries
    assert (after.id, after.content.title, after.content.audience) == (entry.id, "Our margins", "internal")


def test_a_short_answer_in_common_does_not_make_two_entries_one():
    dogs, cats = EntryContent(title="Dogs?", body="Yes."), EntryContent(title="Cats?", body="Yes.")
    entries = plan_import(SOURCE, findings_of({"dogs": dogs}), [], set(), False).entries
    report = plan_import(SOURCE, findings_of({"cats": cats}), entries, set(), False).report
    assert (report.added, report.unpublished) == (1, 1)


def test_the_entries_of_a_page_that_could_not_be_read_stay():
    entries = plan_import(
        SOURCE, findings_of({"site/a#x": EntryContent(title="A")}), [], set(), False
    ).entries
    assert plan_import(SOURCE, findings_of({}, unreached=["site/a"]), entries, set(), False).entries == []
    assert plan_import(SOURCE, findings_of({}), entries, set(), False).report.unpublished == 1


def test_nothing_is_unpublished_while_a_page_that_may_link_to_it_is_unread():
    site = {"site/": EntryContent(title="Home"), "site/help/parking": EntryContent(title="Parking")}
    entries = plan_import(SOURCE, findings_of(site), [], set(), False).entries
    partly = findings_of({"site/": EntryContent(title="Home", body="Welcome.")}, unreached=["site/help"])
    plan = plan_import(SOURCE, partly, entries, set(), False)
    assert [entry.key for entry in plan.entries] == ["site/"]
    assert (plan.report.updated, plan.report.unpublished) == (1, 0)
    assert plan.report.notes == ["Not found, but kept, as part of the site was not read: “Parking”."]
