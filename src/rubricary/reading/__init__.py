"""Files to values. Everything that is read keeps its file and line."""
