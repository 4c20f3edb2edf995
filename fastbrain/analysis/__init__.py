"""What a brain's wiring is, and which parts of it matter."""
