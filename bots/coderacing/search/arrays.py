"""Names for numpy's array types. Points and vectors are complex numbers: x + yj."""

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]
Reals = NDArray[np.float64]
Vectors = NDArray[np.complex128]


def clamp(values: Reals, limit: float | Reals) -> Reals:
    """Like `np.clip`, which is slow to call."""
    return np.minimum(np.maximum(values, -limit), limit)
