"""Tasks: Gymnasium environments, played in place of mazes."""
