"""grade.md, read against its rubric in four stages: outline, align, read marks, reconcile."""
