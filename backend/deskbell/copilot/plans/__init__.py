"""Plans of several tool calls: validated, previewed, run by a job once approved, then verified."""
