# Every key is optional. The manual's settings page lists them all.
title: My test corpus

# Deductions that hold for every task, written as in a rubric.
deductions:
  - "−1 intent-without-call"
  - "automatic fail: presents made-up text as a tool's output"

rounds:
  - name: example
    note: This round is made up, to show the files. Delete it once you have recorded your own.
