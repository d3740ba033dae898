"""The build, step by step, as MkDocs calls for it."""

import contextlib
import logging
import os
import threading
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote, urlsplit

import jinja2
from markupsafe import Markup
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import clean_directory
from mkdocs.utils.templates import TemplateContext

from rubricary import urls
from rubricary.cache import Cache
from rubricary.checks.listing import grouped_lines
from rubricary.checks.rules import Check
from rubricary.mkdocs import assets, clashes, indexes, sections, versions
from rubricary.mkdocs.corpus_links import CorpusLinks, finish_nav_links
from rubricary.mkdocs.macros import Macros, Tokens
from rubricary.mkdocs.material import shell
from rubricary.mkdocs.options import Options
from rubricary.mkdocs.preview import Preview
from rubricary.mkdocs.watching import Watcher
from rubricary.model.changes import Release
from rubricary.model.corpus import Corpus
from rubricary.model.diagnostics import RubricaryError, printable
from rubricary.results import read_corpus, require_publishable
from rubricary.site import output
from rubricary.site.context import Output
from rubricary.site.frame import Frame
from rubricary.site.templating import compiled_templates
from rubricary.site.view import View
from rubricary.site.writer import SiteWriter
from rubricary.standings.agreement import has_graders
from rubricary.workers import Workers, default_jobs

log = logging.getLogger("mkdocs.plugins.rubricary")

FIRST, LAST = 100, -100


class RubricaryPlugin(BasePlugin[Options]):  # type: ignore[no-untyped-call]
    """`standalone` may set a `release`, another corpus's `cache`, and a `previous` site that it will merge with.

    `corpus` is what the last build read, and `kept` what it left for the previous site to supply.
    """

    release: Release | None = None
    cache: Cache | None = None
    previous: Path | None = None
    corpus: Corpus
    kept: output.Kept

    def __init__(self) -> None:
        self._workers, self._watcher = Workers(), Watcher()
        self._refreshed, self._command, self._is_dirty = False, "build", False
        self._claim, self._edits_written = contextlib.ExitStack(), threading.Event()

    def add_check(self, check: Check) -> None:
        """For a hook's `on_config`: the check's findings count like Rubricary's own."""
        self._checks.append(check)

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        """With this method, MkDocs keeps one instance for all of a server's builds."""
        self._refreshed, self._command, self._is_dirty = False, command, dirty

    @event_priority(FIRST)
    def on_config(self, config: MkDocsConfig) -> None:
        shell.require_material(config)
        shell.keep_fonts_local(config)
        self._root = Path(config.config_file_path or ".").parent / self.config.corpus
        self._checks: list[Check] = []
        self._tokens = Tokens()
        config.markdown_extensions.append(self._tokens)  # type: ignore[arg-type]
        self._is_searched = self.config.search and indexes.can_join_search(config)
        assets.link(config, is_searched=self._is_searched)

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Any) -> None:
        self._watcher = Watcher()
        self._watcher.watch(server, self._root)
        Preview(server, self._edits_written)

    def on_shutdown(self) -> None:
        self._watcher.stop()
        self._workers.close()
        self._claim.close()

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """MkDocs empties the output folder next, so all that can refuse the input comes here."""
        site_dir = Path(config.site_dir)
        try:
            if self._command == "gh-deploy":
                from rubricary.mkdocs.deploying import require_no_versions

                require_no_versions(config)
            # A server's folder is its own.
            if self._command != "serve":
                self._claim.enter_context(output.claimed(site_dir, self._root, log.info, in_place=True))
            self.corpus = self._read(config.repo_url or "")
            findings = self._log_findings()
            require_publishable(self.corpus)
        except RubricaryError as error:
            raise PluginError(str(error)) from error
        except OSError as error:
            raise PluginError(f"{error.filename}: {error.strerror}.") from error
        if findings and config.strict:
            raise Abort(f"Aborted with {findings} warnings in strict mode! The previous site is untouched.")
        if self._command != "serve":
            output.mark_started(site_dir)
            # Also after a failure, so that what is added to the folder later can be told from it.
            self._claim.callback(output.mark_finished, site_dir)
        self._shelf = self.previous or self._claim.enter_context(output.shelved(site_dir, self.config.prefix))
        if self._is_dirty and self._command != "serve":
            # What has since been withheld or redacted must not stay behind.
            clean_directory(config.site_dir)

    @event_priority(FIRST)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        self._links = CorpusLinks(self._root, config, self.config.prefix)
        self._links.withhold(files)
        optional = {urls.CHANGES: self.release is not None, urls.AGREEMENT: has_graders(self.corpus)}
        absent = [section for section, is_wanted in optional.items() if not is_wanted]
        self._placeholders = sections.add_placeholders(files, config, self.config.prefix, absent=absent)
        self._frames: dict[str, Frame] = {}
        self._writer = self._prepare_writer(config)
        config.nav = self._links.in_nav_config(config.nav, files, self._writer.site.addresses)
        assets.add(files, config, is_searched=self._is_searched)
        return files

    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        finish_nav_links(nav.items)
        sections.add_to_navigation(nav, self._placeholders, self.corpus.settings.title or "Corpus")

    def on_env(self, env: jinja2.Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        self._theirs = [file for file in files if file not in self._placeholders.values()]
        env.bytecode_cache = env.bytecode_cache or compiled_templates()

    def on_pre_page(self, page: Page, /, *, config: MkDocsConfig, files: Files) -> None:
        if macros_plugin := config.plugins.get("macros"):
            macros_plugin.env.globals["rubricary"] = Macros(self._writer, page, self._tokens)

    @event_priority(LAST)
    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> None:
        self._links.add_stand_ins(markdown, page, files, self._writer.site.addresses)

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> None:
        self._tokens.fill_title(page)

    @event_priority(LAST)
    def on_page_context(
        self, context: TemplateContext, /, *, page: Page, config: MkDocsConfig, nav: Navigation
    ) -> None:
        section = next((url for url, file in self._placeholders.items() if file is page.file), None)
        self._shell = None if section is None else (section, shell.Shell(page, context, config, self.config.prefix))

    @event_priority(LAST)
    def on_post_page(self, markup: str, /, *, page: Page, config: MkDocsConfig) -> str:
        if self.release:
            changes = urls.to_root(page.url) + self.config.prefix + self._writer.site.changes_url
            markup = versions.name_version(markup, self.release, changes)
        if self._shell:
            section, disguise = self._shell
            self._frames[section] = disguise.frame(markup)
        return markup

    @event_priority(FIRST)
    def on_post_template(self, markup: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        if template_name != "404.html":
            return markup
        # It is served at any depth, so its links start at the server's root.
        view = View(self._writer.site, urls.HOME)
        view.root = urlsplit(config.site_url or "/").path + self.config.prefix
        markup = shell.with_not_found(markup, view.fragment("not_found.html"))
        return (
            versions.name_version(markup, self.release, view.root + view.site.changes_url) if self.release else markup
        )

    # After the search plugin has written its index.
    @event_priority(-25)
    def _write_site(self, *, config: MkDocsConfig) -> None:
        site_dir = Path(config.site_dir)
        pages = Output(site_dir / self.config.prefix, self._frames, self._is_searched)
        on_edits = self._edits_written.set if self._command == "serve" else None
        try:
            with self._workers, clashes.untouched(self._theirs):
                self.kept = self._writer.write(site_dir, pages, self._workers, self._shelf, on_edits)
                if not self.previous:
                    output.put_back(self._shelf, site_dir, self.kept)
                if self._is_searched:
                    indexes.copy_search_for_disk(site_dir)
        except RubricaryError as error:
            raise PluginError(str(error)) from error
        except (IsADirectoryError, NotADirectoryError, FileExistsError) as error:
            message = f"The corpus needs {error.filename}, and a file of the site is in its way. {clashes.WAY_OUT}"
            raise PluginError(message) from error
        except OSError as error:
            raise PluginError(f"Cannot write {error.filename}: {error.strerror}.") from error
        indexes.add_to_sitemap(
            site_dir, config.site_url or "", (self.config.prefix + url for url in self._writer.page_urls())
        )

    @event_priority(LAST - 1)
    def _finish(self, *, config: MkDocsConfig) -> None:
        self._claim.close()

    on_post_build = CombinedEvent(_write_site, _finish)

    def on_build_error(self, *, error: Exception) -> None:
        self._workers.close()
        self._claim.close()

    def _read(self, repo_url: str) -> Corpus:
        # A version holds only what its commit holds, so a publish never refreshes.
        if self.config.refresh and not self._refreshed and not self.release:
            from rubricary.live.refresh import refresh

            # Once only: under `serve`, each refresh would set off another build.
            self._refreshed = True
            report = refresh(self._root)
            for line in (*report.failures, report.summary):
                log.info(printable(line))
        self._workers = Workers(default_jobs())
        return read_corpus(self._root, checks=self._checks, workers=self._workers, cache=self.cache, repo_url=repo_url)

    def _log_findings(self) -> int:
        findings = [found for found in self.corpus.diagnostics if found.severity != "info"]
        for line in grouped_lines(findings, _as_typed(self._root), "`rubricary check --format full` lists them."):
            log.warning(line)
        return len(findings)

    def _prepare_writer(self, config: MkDocsConfig) -> SiteWriter:
        settings = self.corpus.settings
        # Material prints the site's name and address as HTML.
        config.site_name = config.site_name or Markup.escape(settings.title or "Test corpus")
        own_url = quote(settings.site_url, safe=":/@%~[]")
        if self.release:
            site_url = own_url or config.site_url or ""
            versions.configure(config, self.release, site_url)
        else:
            site_url = config.site_url or own_url
            config.site_url = site_url and site_url.rstrip("/") + "/"
        prefix = self.config.prefix
        placed = {section: file.url.removeprefix(prefix) for section, file in self._placeholders.items()}
        title = settings.title or Markup(config.site_name).unescape()
        return SiteWriter(
            self.corpus,
            self.release,
            title=title,
            url=site_url,
            about_url=placed[urls.ABOUT],
            changes_url=placed.get(urls.CHANGES, ""),
            agreement_url=placed.get(urls.AGREEMENT, ""),
            prefix=prefix,
            cache=self.cache or Cache.of(self._root),
        )


def _as_typed(folder: Path) -> Path:
    """What goes before a path in the corpus, so that a terminal can open it."""
    here = Path.cwd()
    shown = Path(os.path.normpath(folder))
    return shown.relative_to(here) if shown.is_relative_to(here) else shown
