"""Which of the rubric's deductions, caps and automatic fails a worksheet applies, and how many times.

Mentions are found by `copies`, `rewordings` and `prose`. They are ruled on by `lists` and `remarks`, which write to the
`docket`. `rulings` runs these in order.
"""
