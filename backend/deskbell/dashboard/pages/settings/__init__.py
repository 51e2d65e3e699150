"""A business's settings: details, hours, services, staff and resources."""

from litestar import Router

from deskbell.dashboard.pages.settings import details, hours, resources, services, staff

router = Router(
    "/", route_handlers=[details.router, hours.router, services.router, staff.router, resources.router]
)
