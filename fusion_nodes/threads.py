"""Our arrays are small: BLAS threads would only spin, at over a core's worth of CPU."""

import os


def use_one_maths_thread() -> None:
    """Works only before numpy is imported."""
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(name, "1")
