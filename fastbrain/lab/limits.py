"""The lab's limits. This imports nothing, so that `--help` can show them quickly."""

MAX_STEPS = 100_000  # Children, generations, examples or epochs.

MAX_POPULATION = 10_000
MAX_PHRASE_LENGTH = 300
MAX_SUMMAND = 100

MAX_NEURONS = 300
MAX_TICKS = 5_000
MIN_LETTERS = 200
MAX_TEXT_BYTES = 2_000_000

MAX_TABLE_BYTES = 5_000_000
MAX_CELLS = 250_000
MAX_COLUMNS = 1_000
MAX_CLASSES = 100
MAX_ENCODED_CELLS = 2_000_000  # After each class has been given a column of its own.
MAX_HIDDEN = 256
MAX_MAGNITUDE = 1e15
