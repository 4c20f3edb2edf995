"""What the top of the package offers. The commands are thin callers of it."""
