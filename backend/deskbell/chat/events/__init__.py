"""The events that `run_turn` runs, by who causes them."""
