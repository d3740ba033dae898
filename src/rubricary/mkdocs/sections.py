"""The corpus's sections as MkDocs pages, so that a site's `nav` and links can name them."""

from html import escape

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation, Section

from rubricary import urls

# Many sites have such pages of their own, which keep their places.
SECOND_CHOICES = {urls.ABOUT: "about-the-corpus/", urls.CHANGES: "changes-in-the-corpus/"}
TITLES = {
    urls.HOME: "Home",
    urls.LEADERBOARD: "Leaderboard",
    urls.TASKS: "Tasks",
    urls.ROUNDS: "Rounds",
    urls.COMPARISONS: "Compare",
    urls.GROUND_TRUTH: "Ground truth",
    urls.PROBLEMS: "Problems",
    urls.ABOUT: "About",
    urls.CHANGES: "Changes",
}


def add_placeholders(files: Files, config: MkDocsConfig, *, with_changes: bool) -> dict[str, File]:
    """One page for each section, by its usual address. The site's own home page, if it has one, stays."""
    taken = {file.dest_uri: file for file in files if file.inclusion.value > InclusionLevel.DRAFT.value}

    def rival(url: str) -> File | None:
        return taken.get(urls.file_of(url)) or files.get_file_from_path(_source_name(url))

    placeholders = {}
    for section, title in TITLES.items():
        if (section == urls.HOME and rival(section)) or (section == urls.CHANGES and not with_changes):
            continue
        url = SECOND_CHOICES.get(section, section) if rival(section) else section
        if other := rival(url):
            raise PluginError(
                f"{other.src_uri} would take the address {url}, which the corpus needs. Rename that file."
            )
        content = f"---\nsearch: {{exclude: true}}\nrender_macros: false\n---\n# {title}\n"
        file = File.generated(config, _source_name(url), content=content, inclusion=InclusionLevel.NOT_IN_NAV)
        # These addresses are permanent, whatever `use_directory_urls` says.
        file.dest_uri, file.url = urls.file_of(url), url or "./"
        files.append(file)
        placeholders[section] = file
    return placeholders


def add_to_navigation(nav: Navigation, placeholders: dict[str, File], title: str) -> None:
    """Unless the site's own `nav` places a section. Among other pages, the sections go under one heading."""
    pages = {url: file.page for url, file in placeholders.items() if file.page}
    listed = {page.file.src_uri for page in nav.pages}
    if (home := pages.pop(urls.HOME, None)) and home.file.src_uri not in listed:
        nav.items.insert(0, home)
        nav.homepage = home
    if any(page.file.src_uri in listed for page in pages.values()):
        return
    if nav.items == [nav.homepage]:
        nav.items += pages.values()
        return
    section = Section(escape(title), list(pages.values()))
    for page in pages.values():
        page.parent = section
    nav.items.append(section)


def _source_name(url: str) -> str:
    return f"{url.rstrip('/') or 'index'}.md"
