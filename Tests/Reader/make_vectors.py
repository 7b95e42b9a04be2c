#!/usr/bin/env python3
"""Writes the test vectors and their index. usage: make_vectors.py [--large] FOLDER

--large writes instead those that are too large to keep in the repository.
"""

import sys
from pathlib import Path

import format1_vectors
import format2_accepted
import format2_rejected
import vector_index

if __name__ == "__main__":
    kept = (*format1_vectors.LAYERS, *format2_accepted.LAYERS, *format2_rejected.LAYERS)
    for layer in (format2_rejected.slot_limits,) if "--large" in sys.argv else kept:
        layer()
    vector_index.save(Path(sys.argv[-1]))
