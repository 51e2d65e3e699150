"""The HTTP API: visitor/ for the widget, admin/ for owners' programs, customer_pages/ for signed links."""
