"""Brain files, maze files, exports and the run folder."""
