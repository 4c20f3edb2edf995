"""Short names for the types of the lab's arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Words = NDArray[np.uint64]
Genes = NDArray[Any]  # Numbers of whatever type suits the task.
Flags = NDArray[np.bool_]
