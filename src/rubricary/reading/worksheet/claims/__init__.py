"""What one line says that a criterion earned."""

from rubricary.reading.worksheet.claims.claim import ZERO, Claim, Marking
from rubricary.reading.worksheet.claims.line import read_claim

__all__ = ["ZERO", "Claim", "Marking", "read_claim"]
