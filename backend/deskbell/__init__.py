"""Deskbell, an open front desk for service businesses."""

import os
import zoneinfo

# A system's zone rules can be a year behind; the tzdata package is pinned and updated with us.
zoneinfo.reset_tzpath(to=[])
# Our matrices are small, and NumPy's idle threads would spin for as long again as a message takes to read.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
