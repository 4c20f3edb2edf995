"""The model: a jitted kernel, what it plays, and the exam and the recorder that are built on it."""
