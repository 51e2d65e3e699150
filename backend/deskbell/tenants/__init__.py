"""A business and its settings, as stored and read."""
