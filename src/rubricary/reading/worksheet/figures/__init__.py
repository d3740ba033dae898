"""The grader's own arithmetic: the total, and the subtotals that it is made of."""

from rubricary.reading.worksheet.figures.figure import Figure, Rank
from rubricary.reading.worksheet.figures.finder import read_figures
from rubricary.reading.worksheet.figures.sums import added_terms, is_sum_line

__all__ = ["Figure", "Rank", "added_terms", "is_sum_line", "read_figures"]
