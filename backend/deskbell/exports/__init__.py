"""Downloads of a business's data, as CSV spreadsheets or one zip archive."""
