"""A business's leads and customers."""
