"""The model: a jitted kernel, the mazes it plays, and typed wrappers around both."""
