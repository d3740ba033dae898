"""Saved conversations to `Transcript` values: one module per format, listed in `load.FORMATS`."""
