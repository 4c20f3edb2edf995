"""The model's fixed numbers and names."""

from collections.abc import Mapping

Names = Mapping[int, str]  # For each motor and sensor. A task has its own, and may have fewer motors.

MIN_NODES = 9
MAX_NODES = 10**12
MAX_VOLTAGE = 22
MAX_CONNECTIONS = 10
BLANK_VOLTAGE = 1
THRESHOLD = 20
STRONGEST_SMELL = 27
FULL_SCORE, LOWEST_SCORE = 100.0, -10.0

KINDS = "ABC"
KIND_EFFECTS = ("doubles", "adds 3", "holds")

MOTORS = range(0, 4)
SENSORS = range(5, 9)
FIRST_NOISY = 4

NAMES = {0: "forward", 1: "back", 2: "left", 3: "right", 5: "front", 6: "rear", 7: "left", 8: "right"}
SENSOR_NAMES = tuple(NAMES[sensor] for sensor in SENSORS)


def role(number: int, names: Names = NAMES) -> str:
    if number not in names:
        return "hidden"
    return "motor" if number in MOTORS else "sensor"


def describe(number: int, names: Names = NAMES) -> str:
    """A neuron in words: "front sensor", "back motor" or "neuron 17"."""
    return f"{names[number]} {role(number)}" if number in names else f"neuron {number:,}"
