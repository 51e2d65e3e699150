"""The arithmetic of the charts, which templates draw as SVG."""

from itertools import count


def share(part: float, whole: float) -> float:
    """In percent, for a length."""
    return round(min(100 * part / whole, 100), 2) if whole else 0


def ceiling(highest: int) -> int:
    """The top of an axis: a round number, whose half is a whole one."""
    return next(top for power in count() for n in (2, 4, 6, 8, 10) if (top := n * int(10**power)) >= highest)
