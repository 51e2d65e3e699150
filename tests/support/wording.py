"""The assistant's stock lines by their keys, so that rewording one breaks no test."""

import re

from deskbell.conversations.wording import stock_lines

NOT_UNDERSTOOD = ("miss_once", "miss_outside_flow", "miss_at_summary")
NOT_KNOWN = ("unknown", "unknown_briefly", "unknown_statement", "unknown_escalated", "unknown_but_bookable")


def line(key, **values):
    return stock_lines()[key].format(**values)


def has_line(text, *keys, language="en", **values):
    """Whether the text holds any of these lines whole. A placeholder with no value matches anything."""

    def pattern(key):
        stock = stock_lines(language)[key]
        assert all(f"{{{name}}}" in stock for name in values), f"{key} lacks one of {[*values]}"
        return re.sub(
            r"\\{(\w+)\\}",
            lambda found: re.escape(str(values[found[1]])) if found[1] in values else ".+",
            re.escape(stock),
        )

    return bool(re.search("|".join(map(pattern, keys)), text))
