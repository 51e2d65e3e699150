"""A business's figures over a period, and one contact's history."""
