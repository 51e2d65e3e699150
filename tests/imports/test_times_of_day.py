"""Imported times that do not say whether they are before or after noon."""

from tests.imports.samples import DAY
from tests.support.data import imported


async def test_a_time_that_may_mean_the_afternoon_is_asked_about(open_shop):
    shop = await open_shop(hours={"mon-sun": ["09:00-18:00"]})
    asked = ["1:30", "01:30:00", "6:30", "12:30-1:30"]
    plain = ["2:30am", "03:30+01:00", "8:00", "9:30", "2:30pm", "20:00"]
    rows = [f"{DAY},{time},Haircut,Mia {time}" for time in asked + plain] + ["2020-01-01,1:30,Haircut,Old"]
    report = await imported(shop, "bookings", "\n".join(["Date,Time,Service,Name", *rows]))
    assert {outcome: list(rows) for outcome, rows in report.items()} == {
        "refused": [2, 3, 4, 5],
        "added": [6, 7, 8, 9, 10, 11],
        "skipped": [12],
    }
    assert report["refused"][2] == "1:30 is outside your hours. Write 13:30, or 1:30am if you mean that."


async def test_a_business_that_works_at_night_is_not_asked(open_shop):
    shop = await open_shop(hours={"mon-sun": ["20:00-04:00"]})
    report = await imported(shop, "bookings", f"Date,Time,Service,Name\n{DAY},23:30-1:30,Haircut,Mia")
    assert list(report) == ["added"]
