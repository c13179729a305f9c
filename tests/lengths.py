"""`make test` leaves out what is marked `long`, and `make long-tests` runs only that."""

import pytest


def long(*values):
    """Return one case of a parametrized test, marked `long`."""
    return pytest.param(*values, marks=pytest.mark.long)
