"""The optional language model. Whoever calls it must be able to carry on without it."""
