"""Plumbing that every layer uses. None of it knows about brains."""
