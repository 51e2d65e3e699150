"""Small basics that every other package may use. Nothing here knows the database or HTTP."""
