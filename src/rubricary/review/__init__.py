"""Diffs, permanent links and published versions."""
