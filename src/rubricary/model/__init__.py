"""Plain immutable values: what authors wrote, and what was computed from it."""
