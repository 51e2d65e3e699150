"""One module for each kind of external calendar."""
