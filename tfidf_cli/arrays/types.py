"""Type aliases for the arrays that the stages exchange."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

type Ints = NDArray[np.integer[Any]]
type Floats = NDArray[np.float64]
type Bools = NDArray[np.bool_]
type Bytes = NDArray[np.uint8]
type Array = pa.Array[Any]
type Strings = pa.Array[Any]
"""An Arrow array of type `string`, without nulls."""
