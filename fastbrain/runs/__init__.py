"""A run: evolving it, saving it as it goes, reading it back and following it."""
