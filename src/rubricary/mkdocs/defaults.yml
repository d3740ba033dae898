# The look of a site that has no mkdocs.yml of its own.
theme:
  name: material
  font: false
  favicon: assets/rubricary/icon.svg
  icon:
    logo: material/text-box-check-outline
  features:
    - navigation.tabs
    - navigation.top
    - search.suggest
    - content.code.copy
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: rubricary
      toggle: {icon: material/weather-night, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: rubricary
      toggle: {icon: material/weather-sunny, name: Switch to light mode}
