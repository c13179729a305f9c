import gc

# With its usual settings, the collector takes about a tenth of the tests' time.
gc.set_threshold(30_000)


def pytest_collection_finish():
    gc.freeze()
