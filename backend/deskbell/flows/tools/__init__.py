"""The booking tools, one for each call in `flows.calls`."""
