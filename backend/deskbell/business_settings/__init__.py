"""Changing a business's settings: from its YAML file, the dashboard or the API."""
