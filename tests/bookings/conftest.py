import pytest


@pytest.fixture(autouse=True)
def monday(travel):
    travel("2027-03-08T08:00+01:00")


@pytest.fixture
def readable_links(configure):
    configure(show_signed_links="on")
