"""Brain files, maze files, and the folders that results are saved in."""
