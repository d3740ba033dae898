"""Doing the looking for a grader: tools called, values traced, citations. Nothing here changes a score."""
