"""The quick tier is every test that is not marked `slow`.

Property tests are in both tiers: with a fifth of their examples in the quick one, and all in the slow one.
"""

import hypothesis
import pytest

SLOW_FOLDERS = ("browser", "faults", "fuzzing")
USUAL_EXAMPLES = 100


def examples(in_the_slow_tier):
    """For `max_examples`."""
    return in_the_slow_tier * hypothesis.settings.default.max_examples // USUAL_EXAMPLES


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="run only the slow tier")
    parser.addoption("--all", action="store_true", help="run both tiers")


def is_quick_run(config):
    """A path on the command line asks for all of its tests, and `-m` makes its own choice."""
    has_paths = config.args_source is pytest.Config.ArgsSource.ARGS
    return not (has_paths or any(map(config.getoption, ("slow", "all", "markexpr"))))


def pytest_configure(config):
    count = USUAL_EXAMPLES // 5 if is_quick_run(config) else USUAL_EXAMPLES
    hypothesis.settings.register_profile(
        "seeded", derandomize=True, deadline=None, database=None, max_examples=count
    )
    hypothesis.settings.load_profile("seeded")


def pytest_ignore_collect(collection_path, config):
    """Spares the quick tier their imports."""
    if collection_path.name in SLOW_FOLDERS and is_quick_run(config):
        return True
    return None


def pytest_itemcollected(item):
    if item.path.parent.name in SLOW_FOLDERS or "browser" in item.fixturenames:
        item.add_marker("slow")


def pytest_collection_modifyitems(config, items):
    kept, left_out = [], []
    for item in items:
        if item.get_closest_marker("slow"):
            wanted = not is_quick_run(config)
        else:
            only_slow = config.getoption("slow") and not config.getoption("all")
            wanted = not only_slow or hypothesis.is_hypothesis_test(item.obj)
        (kept if wanted else left_out).append(item)
    config.hook.pytest_deselected(items=left_out)
    items[:] = kept
