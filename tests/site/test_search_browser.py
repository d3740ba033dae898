"""Search as a reader uses it, in Chromium."""

import json
import random
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from browser_support import browser, page
from git_support import GIT_ENV, clone, new_repository
from playwright.sync_api import expect
from site_support import HOSTILE, MARK, serving, with_evidence
from support import RUBRIC, run, task_files, worksheet, write_files

from rubricary.site.search_words import keys

__all__ = ["browser", "page"]
pytestmark = pytest.mark.xdist_group("search-browser")

TRAP = "| **Trap** | Says Google (AS15169), not Cloudflare (AS13335). |\n| **Domain**"
RESULT = {"host": "edge-7.cdn.example.org", "ip": "104.16.132.229", "note": "first\nsecondline caf\u00e9teria"}
CALLS = [
    ("dns_lookup", json.dumps(RESULT)),
    ("inspect_tls", "filler row\n" * 300 + "deepword TLSv1.3 2606:4700::6810:85e5"),
    ("dump", "filler row\n" * 9000 + "pastthecut"),
]
ANSWER = f"It is **un**likely, see [this](https://cited.example/page). Straße in Zürich, 東京都の天気, ΟΔΟΣ. {HOSTILE}"
NOTES = "\n## Notes\n\nRather verbose.\n\n<details><summary>More</summary>\n\nfoldedword\n\n</details>\n"


def chat():
    messages = [{"role": "user", "content": "Look up the zebra."}]
    for name, result in CALLS:
        call = {"id": name, "function": {"name": name, "arguments": '{"name": "argumentword"}'}}
        messages += [
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": name, "content": result},
        ]
    return json.dumps([*messages, {"role": "assistant", "content": ANSWER}], indent=1)


def corpus_files():
    sheet = with_evidence(worksheet(), "Miscounted (10.1.2.15), by `off_by_two`.") + NOTES
    second = with_evidence(worksheet((1, 2, 3, 1)), "Samsword differs.")
    files = task_files("hard/h10-chain", RUBRIC.replace("| **Domain**", TRAP), v1=worksheet(), v2=sheet)
    for number in (100, *range(2, 9)):
        files |= task_files(f"hard/h{number}-x", v1=worksheet())
    del files["hard/h10-chain/v2/result.txt"]
    return files | {
        "hard/h10-chain/v2/result.json": chat(),
        "hard/h2-x/v1/result.txt": "just some words here\n" * 4000 + "plainword 10.1.2.1\n",
        "hard/h3-x/v3/run1/grade.md": with_evidence(worksheet(), "Firstrun was sound."),
        "hard/h3-x/v3/run1/grade-sam.md": second + "\n## Notes\n\nSamsnote.\n",
        "hard/h3-x/v3/run2/grade-sam.md": with_evidence(worksheet(), "Onlysam marked it."),
        "hard/h3-x/v3/run2/result.txt": "USER: Go\nCALL a {}\nRESULT secondrun\nASSISTANT: Yes.\n",
        "odd/Café #1 100%/rubric.md": RUBRIC.replace("# e01 — Hosts in a /28", "# Oddly named"),
        "README.md": "# Ours\n\n## House rules\n\nBe charitable.\n",
    }


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    with serving(folder) as server:
        yield folder, server


@pytest.fixture(scope="module")
def address(host, tmp_path_factory):
    """Version 1.0 of an owner's site: under a sub-path, with a prefix and instant navigation."""
    folder, server = host
    project = tmp_path_factory.mktemp("project")
    config = (
        f"site_name: Ours\nsite_url: {server}team/\ntheme: {{name: material, features: [navigation.instant]}}\n"
        "plugins: [{rubricary: {prefix: evals}}, search]\n"
    )
    pages = {"docs/index.md": "# Welcome\n", "docs/zebra.md": "# Zebra\n\nThe handbook is verbose.\n"}
    write_files(project, pages | {"mkdocs.yml": config})
    repository = new_repository(project, corpus_files())
    done = run("publish", "1.0", cwd=repository, env=GIT_ENV)
    assert done.returncode == 0, done.stderr
    clone(repository, folder / "team", "--branch=gh-pages")
    return f"{server}team/1.0/"


def search(page, query):
    """The links of the corpus's hits, once they are in."""
    page.get_by_role("textbox", name="Search").fill(query)
    expect(page.locator(".rb-found")).not_to_contain_text("Searching")
    return page.locator(".rb-found li:not(.rb-more) a")


def titles(page, query):
    return search(page, query).locator("h1").all_text_contents()


GRADE, LOG = "tasks/h10/v2/", "tasks/h10/v2/transcript/"
PLACES = [
    ("AS13335", "tasks/h10/", "", "AS13335"),
    ("13335", "tasks/h10/", "", "13335"),
    ("h10 fourteen", "tasks/h10/", MARK, "fourteen"),
    ("10.1.2.15", GRADE, MARK, "10.1.2.15"),
    ("off_by_two", GRADE, MARK, "off_by_two"),
    ("miscount", GRADE, MARK, "Miscounted"),
    ("foldedword", GRADE, "graders-notes", "foldedword"),
    ("104.16.132.229", LOG, "call-1", "104.16.132.229"),
    ("cdn.example.org", LOG, "call-1", "cdn.example.org"),
    ("secondline", LOG, "call-1", "secondline"),
    ("caféteria", LOG, "call-1", "caf\\u00e9teria"),
    ("deepword", LOG, "call-2", "deepword"),
    ("2606:4700::6810:85e5", LOG, "call-2", "2606:4700::6810:85e5"),
    ("pastthecut", LOG, "call-3", "pastthecut"),
    ("unlikely", LOG, "message-2", "un"),
    ("cited.example", LOG, "message-2", "cited.example"),
    ("zurich", LOG, "message-2", "Zürich"),
    ("STRASSE", LOG, "message-2", "Straße"),
    ("京都", LOG, "message-2", "京都"),
    ("οδος", LOG, "message-2", "ΟΔΟΣ"),
    ("plainword", "tasks/h2/v1/transcript/", "L4001", "plainword"),
    ("firstrun", "tasks/h3/v3/run1/", MARK, "Firstrun"),
    ("samsword", "tasks/h3/v3/run1/grade-sam/", MARK, "Samsword"),
    # Where one grader alone marked a run, the run's own page shows that worksheet.
    ("onlysam", "tasks/h3/v3/run2/", MARK, "Onlysam"),
    ("samsnote", "tasks/h3/v3/run1/grade-sam/", "graders-notes", "Samsnote"),
    ("secondrun", "tasks/h3/v3/run2/transcript/", "call-1", "secondrun"),
    ("charitable", "about/", "house-rules", "charitable"),
]


@pytest.mark.parametrize(("query", "url", "anchor", "marked"), PLACES)
def test_a_hit_shows_its_context_and_opens_its_place_highlighted(page, address, query, url, anchor, marked):
    page.goto(address)
    hit = search(page, query).first
    expect(hit.locator("p mark").first).to_contain_text(marked)
    hit.click()
    expect(page).to_have_url(re.compile(rf"^{re.escape(address)}evals/{url}\?find=[^#]+#?{anchor}$"))
    expect(page.locator("mark.rb-hit").first).to_have_text(marked)
    expect(page.locator("mark.rb-hit").first).to_be_in_viewport()


def test_values_are_found_whole(page, address):
    page.goto(address)
    assert titles(page, "10.1.2.1") == ["h2 · v1: transcript"]
    for query in ("104.16.132.22", "16.132", "off_two", "by_off", "example.cdn", "AS13335 charitable", "((("):
        assert titles(page, query) == [], query
    page.keyboard.press("End")
    expect(page.locator(".md-search-result__meta:visible")).to_have_text("No matching documents")


def test_a_name_comes_first_and_a_criterion_is_listed_once(page, address):
    page.goto(address)
    assert titles(page, "h10")[0] == "h10 — Hosts in a /28"
    assert titles(page, "h10 v2")[0] == "h10 · v2: 10/10"
    assert titles(page, "v2")[0] == "Round v2"
    assert titles(page, "h100 broadcast") == ["h100 — Hosts in a /28"]
    search(page, "oddly").first.click()
    expect(page.locator("article h1#_top")).to_contain_text("Oddly named")


def test_the_owners_pages_share_the_box(page, address):
    page.goto(f"{address}evals/tasks/")
    field, listed = page.get_by_role("textbox", name="Search"), page.locator(".md-search-result h1")
    field.press_sequentially("verbose")
    expect(listed).to_have_text(["h10 · v2: 10/10", "Zebra"])
    field.clear()
    field.press_sequentially("zebra")
    expect(listed).to_have_text(["Zebra", "h10 · v2: transcript"])
    field.press("Enter")
    expect(page).to_have_url(f"{address}zebra/")


def test_the_keyboard_reaches_every_hit(page, address):
    page.goto(address, wait_until="networkidle")
    page.keyboard.press("/")
    page.keyboard.type("broadcast")
    status = page.locator(".rb-found [role=status]")
    expect(status).to_have_text("Up to 10 pages in the corpus")
    for _ in range(6):
        page.keyboard.press("ArrowDown")
    expect(page.get_by_role("button", name="Show more")).to_be_focused()
    page.keyboard.press("Enter")
    expect(status).to_have_text("10 pages in the corpus")
    sixth = page.locator(".rb-found a").nth(5)
    expect(sixth).to_be_focused()
    href = sixth.get_attribute("href")
    page.keyboard.press("Enter")
    expect(page).to_have_url(href)
    expect(page.locator("tr:target mark")).to_have_text("broadcast")


def test_enter_waits_for_the_hit_and_navigation_stays_instant(page, address):
    page.goto(f"{address}evals/tasks/h10/", wait_until="networkidle")
    page.evaluate("window.loadedOnce = true")
    field = page.get_by_role("textbox", name="Search")
    for query in ("off_by_two", "deepword", "argumentword", "104.16.132.229"):
        field.fill(query)
        field.press("Enter")
        expect(page.locator(":target mark.rb-hit")).to_have_text([query])
        # The last two lead to the page that is already open.
        assert page.evaluate("window.loadedOnce") or query in ("argumentword", "104.16.132.229")
        expect(page.locator("#__search")).not_to_be_checked()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_on_a_phone(page, site, scheme):
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    page.set_viewport_size({"width": 390, "height": 700})
    with serving(site) as server:
        page.goto(server)
        page.locator(".md-header__button[for=__search]").click()
        hits = search(page, "10.1.2.15")
        assert page.locator(".md-search__scrollwrap").evaluate("box => box.scrollWidth") <= 390
        assert Axe().run(page, context=".rb-found").response["violations"] == []
        hits.first.click()
        expect(page.locator("#call-1 mark.rb-hit")).to_be_in_viewport(ratio=1)
        page.wait_for_load_state("networkidle")


def test_text_and_queries_stay_text(page, address):
    page.goto(f"{address}evals/tasks/?q=<img src=x onerror=window.pwned=1>")
    hit = page.locator(".rb-found a").first
    expect(hit).to_contain_text("<img src=x onerror=window.pwned=1>")
    assert page.locator(".rb-found :is(img, script)").count() == 0
    hit.click()
    expect(page.locator("mark.rb-hit").first).to_be_visible()
    assert page.evaluate("window.pwned") is None


def test_latest_searches_within_itself_and_loads_only_what_a_query_needs(page, address):
    latest, loaded = address.replace("/1.0/", "/latest/"), []
    page.on(
        "request", lambda request: re.search(r"rubricary/search/|html\.\d", request.url) and loaded.append(request.url)
    )
    page.goto(latest, wait_until="networkidle")
    assert loaded == []
    assert search(page, "pastthecut").get_attribute("href").startswith(f"{latest}evals/{LOG}")
    # The catalogue, a shard of the transcripts and one of the rest, and the text of the hit.
    assert len(loaded) == 4
    assert all(url.startswith(latest) for url in loaded)


def test_a_failed_load_is_not_taken_for_no_match(browser, address):
    with browser.new_page() as tab:
        tab.goto(address)
        tab.route("**/catalogue.js", lambda route: route.abort(), times=1)
        search(tab, "deepword")
        expect(tab.locator(".rb-found")).to_contain_text("could not be searched")
        assert titles(tab, "plainword") == ["h2 · v1: transcript"]


def test_from_disk(browser, host, address):
    root = (host[0] / "team/1.0").as_uri()
    with browser.new_page() as tab:
        tab.goto(f"{root}/index.html")
        tab.keyboard.press("/")
        tab.keyboard.type("verbose")
        expect(tab.locator(".md-search-result h1")).to_have_text(["h10 · v2: 10/10", "Zebra"])
        tab.keyboard.press("Enter")
        expect(tab).to_have_url(f"{root}/evals/{GRADE}index.html?find=verbose#graders-notes")
        expect(tab.locator("mark.rb-hit")).to_have_text("verbose")
        tab.goto(f"{root}/evals/tasks/index.html")
        tab.get_by_role("textbox", name="Search").press_sequentially("handbook")
        tab.locator(".md-search-result a", has_text="Zebra").click()
        expect(tab.locator("article h1").first).to_have_text("Zebra")


def test_the_browser_and_the_build_cut_words_alike(page, address):
    rng = random.Random(1)
    alphabet = [*"abZ019..__-:/@ ,('éÉßςΣİıﬁ²½①Ａ東京のガ한ไทยकिЖй٣𝐀😀\u0301\u00ad\u200b\u00a0’–", "x" * 30]
    texts = ["".join(rng.choices(alphabet, k=rng.randint(1, 12))) for _ in range(1000)]
    page.goto(address)
    cut = """texts => texts.map((text) => {
      const terms = rubricary.words.terms(text);
      const matched = rubricary.words.termsIn(rubricary.words.matches(text, terms));
      return [terms.flatMap((term) => term.keys), terms.length - matched.size];
    })"""
    for text, (asked, unmatched) in zip(texts, page.evaluate(cut, texts), strict=True):
        assert {key.encode() for key in asked} <= keys(text), text
        assert bool(asked) == bool(keys(text)), text
        assert not unmatched, text
