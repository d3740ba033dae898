- id: rubricary-check
  name: rubricary check
  description: Read the corpus, and stop a commit that leaves an error in it.
  entry: rubricary check
  language: python
  # A worksheet is read against its rubric, so the corpus is checked as a whole. `args` can name its folder.
  pass_filenames: false
  files: '(?i)\.(md|txt|json|ya?ml)$'
