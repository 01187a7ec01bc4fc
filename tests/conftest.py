import gc

pytest_plugins = [f"tests.harness.{name}" for name in ("calculators", "stores", "servers", "seats")]


def pytest_collection_finish():
    """As in a server: what was imported is never garbage, and looking through it takes long."""
    gc.freeze()
    gc.set_threshold(20_000)
