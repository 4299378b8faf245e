def pytest_ignore_collect(collection_path):
    """Only a module with examples is imported for its doctests: some load torch, or run a migration."""
    is_source = collection_path.suffix == ".py" and not collection_path.name.startswith("test_")
    return True if is_source and b">>>" not in collection_path.read_bytes() else None
