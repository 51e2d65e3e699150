"""/api/v1/SLUG/admin: the owner API, with a module for each resource."""
