import tracemalloc
from contextlib import contextmanager


@contextmanager
def within(megabytes):
    """Fails if the block allocates more at its peak."""
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < megabytes * 2**20
    finally:
        tracemalloc.stop()
