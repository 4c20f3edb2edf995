"""What a terminal shows while a run or a mouse goes on."""
