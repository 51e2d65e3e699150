"""A file of bookings to import."""

from datetime import timedelta

from tests.support.dashboard import SOON

DAY = SOON + timedelta(days=10)


BOOKINGS = f"""Date,Time,Service,Team member,Client,Email,Status,Duration
{DAY},10:00,Haircut,,Any One,,,
{DAY},10:00,trim,Ana Ruiz,Mia Roy,mia@example.com,Confirmed,45min
{DAY},10:30,Haircut,Ana,Over Lap,over@example.com,,
{DAY},7:10 PM,Colour,Ben,Late Night,mia@example.com,,
{DAY},12:00,Haircut,Ben,Called Off,,Cancelled,
2020-01-01,12:00,Haircut,Ben,Long Ago,,Completed,
{DAY},13:00,Perm,Ben,No Service,,,
{DAY},13:00,Haircut,Zed,No Staff,,,
"""
