"""Tables as people save them: CSV and Excel files, in and out."""
