"""The sample businesses of `deskbell demo`, and their history."""
