"""/my: the pages that a customer's signed links open. They use no script and no cookie."""
