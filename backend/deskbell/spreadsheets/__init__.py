"""Reading and writing CSV and Excel files."""
