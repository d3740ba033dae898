"""This repository's own rules for its rubrics, as extra checks. Copy this file to write yours."""

from collections.abc import Iterator

from mkdocs.config.defaults import MkDocsConfig

from rubricary.mkdocs.plugin import RubricaryPlugin
from rubricary.model.corpus import Corpus
from rubricary.model.diagnostics import Diagnostic
from rubricary.model.value import format_points

SPLIT = "5/2/2/1"
LETTERS = {"easy": "e", "medium": "m", "hard": "h"}


def on_config(config: MkDocsConfig) -> None:
    plugin = config.plugins["rubricary"]
    assert isinstance(plugin, RubricaryPlugin)
    plugin.add_check(points_are_split_alike)
    plugin.add_check(id_names_its_tier)


def points_are_split_alike(corpus: Corpus) -> Iterator[Diagnostic]:
    for task in corpus.tasks:
        categories = task.rubric.categories
        split = "/".join(format_points(category.max) for category in categories)
        if categories and split != SPLIT:
            message, fix = f"The categories are worth {split}.", f"Split the points {SPLIT}, like every other rubric."
            yield Diagnostic("warning", "house-split", task.rubric.path, categories[0].line, message, fix)


def id_names_its_tier(corpus: Corpus) -> Iterator[Diagnostic]:
    for task in corpus.tasks:
        if task.id[0] != LETTERS.get(task.tier.casefold()):
            message = f"The id {task.id} does not go with the tier {task.tier}."
            fix = "Start an easy task's id with e, a medium one's with m and a hard one's with h."
            yield Diagnostic("warning", "house-id", task.rubric.path, 1, message, fix)
