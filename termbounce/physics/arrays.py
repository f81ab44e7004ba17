"""The types of the arrays that the physics gives out. A vector is a complex number, x + iy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Vectors = NDArray[np.complexfloating[Any, Any]]
Indices = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
