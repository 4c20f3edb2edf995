"""Other ways of making a small brain. Only the command line imports this package."""
