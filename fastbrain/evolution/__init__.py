"""Mutation, trial and verdict. An experiment yields plain events and does no I/O."""
