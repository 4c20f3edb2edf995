"""The worlds that a mouse can run in, and the table that names them."""
