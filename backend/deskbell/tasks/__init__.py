"""Tasks on the Today page: things that staff must deal with by hand."""
