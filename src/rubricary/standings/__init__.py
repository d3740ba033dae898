"""Ranks, breakdowns and comparisons. The only package that imports pandas."""
