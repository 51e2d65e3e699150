from tests.billing.conftest import mia, salon  # noqa: F401
from tests.calendars.conftest import new_account, quick_reading  # noqa: F401
from tests.dashboard.conftest import owner, owner_of, stranger  # noqa: F401
