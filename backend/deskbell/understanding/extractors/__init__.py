"""Turn a tagged message into commands, with one module for each kind of detail."""
