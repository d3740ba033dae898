"""Stage 4, reconcile: settle each question by the grader's own arithmetic, or refuse."""
