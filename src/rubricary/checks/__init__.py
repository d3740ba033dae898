"""Rules that no single reader can judge."""
