"""Score a corpus of LLM test rubrics and publish it."""

__version__ = "0.1.0"
