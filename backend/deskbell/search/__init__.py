"""The dashboard's search across a business's records."""
