"""Mazes played back as moving pictures."""
