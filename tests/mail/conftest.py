from tests.accounts.conftest import colleague, new_device  # noqa: F401
from tests.dashboard.conftest import owner, owner_of  # noqa: F401
