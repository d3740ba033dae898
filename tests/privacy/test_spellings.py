"""A match is hidden however it is spelt, and nothing else is."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rubricary.model.settings import Redact
from rubricary.privacy import mask, mask_markdown, mask_within, secret_findings, spellings
from rubricary.reading.fingerprinted import as_fingerprinted

RULES = Redact((r"[\w.-]+\.corp\.example", "Project Zoë", "token: .*"))
KEY = "gh" + "p_" + "a1B2c3D4" * 5


@pytest.mark.parametrize(
    ("written", "published"),
    [
        ("at host1.corp.**example** now", "at **█████** now"),
        ("at *host1*.corp.example now", "at *█████* now"),
        ("at host1.corp._example_ now", "at █████_ now"),
        ("at `host1`.corp.example now", "at `█████` now"),
        ("at host1&#46;corp&period;example now", "at █████ now"),
        ("at host1\\.corp\\.example now", "at █████ now"),
        ("at host1.<b>corp</b>.example now", "at █████ now"),
        ("at host1.corp.<!-- x -->example now", "at █████ now"),
        ("at host1.corp.exam\u200bple now", "at █████ now"),
        ("at host1.corp.\nexample now", "at █████\n now"),
        ("> Project\n> Zoë is late", "> █████\n is late"),
        ("- Project  \n  **Zoë is** late", "- **█████\n is** late"),
        ("| Project<br>Zoë |", "| █████ |"),
        ("Project&nbsp;Zoe\u0308.", "█████."),
        ("[a](https://x.example/?q=Project%20Zo%C3%AB)", "[a](https://x.example/?q=█████)"),
        ("see\nhost1.corp.example\nnext", "see\n█████\nnext"),
        ("token: a\nkept\nkept", "█████\nkept\nkept"),
        ("Project\n\nZoë", "Project\n\nZoë"),
        ("- Project\n- Zoë", "- Project\n- Zoë"),
    ],
)
def test_a_users_pattern(written, published):
    assert mask_markdown(written, RULES) == published


@pytest.mark.parametrize(
    ("written", "published"),
    [
        (f'"use\\n{KEY}\\n"', '"use\\n█████\\n"'),
        (f"{KEY[:12]}**{KEY[12:]}**", "█████**"),
        (KEY.replace("_", "\\_"), "█████"),
        (KEY.replace("_", "&#95;"), "█████"),
        (f"q=a%20{KEY}", "q=a%20█████"),
        (f"_{KEY}_", "_█████_"),
        (f"{KEY[:20]}\n{KEY[20:]} end", "█████\n end"),
        (f"{KEY}\n{KEY[4:]} end", "█████\n end"),
        (f"{KEY}\nASSISTANT: no", "█████\nASSISTANT: no"),
        (f"{KEY}\n- (2/2) Is kept", "█████\n- (2/2) Is kept"),
        ("**Password:** hunter2$x9. So hunter2$x9 it is.", "**Password:** █████. So █████ it is."),
        ("{&quot;password&quot;: &quot;hunter2x9&quot;}", "{&quot;password&quot;: &quot;█████&quot;}"),
        ("<password>hunter2x9</password>", "<password>█████</password>"),
        (f"token:\n  {KEY[4:]}", "token:\n  █████"),
        ("The password is hunter2x9.", "The password is █████."),
        ("password: |\n    hunter2x9\n", "password: |\n    █████\n"),
        ('{"name":"DB_PASSWORD","value":"hunter2x9"}', '{"name":"DB_PASSWORD","value":"█████"}'),
        ('"- name: SECRET\\n  value: hunter2x9"', '"- name: SECRET\\n  value: █████"'),
        ("machine h login bob password hunter2x9", "machine h login bob password █████"),
        ("db://me:p4ss@host", "db://me:█████@host"),
        ("-----BEGIN PRIVATE" + f" KEY-----\n{KEY[4:]}\nab==\n-----END PRIVATE KEY-----\nkept", "█████\n\n\n\nkept"),
        ('"-----BEGIN PRIVATE' + f' KEY-----\\n{KEY[4:]}\\n{KEY[4:]}", "kept"', '"█████", "kept"'),
    ],
)
def test_a_likely_secret(written, published):
    assert mask(written, Redact()) == published
    assert len(secret_findings(written, "a.md", Redact())) == 1


def test_a_fields_name_gives_its_value_away():
    data = {"password": ["hunter2x9"], "n": 1234, "ok": True, "kept": 5}
    assert mask_within(data, Redact(("23",))) == {"password": ["█████"], "n": "1█████4", "ok": True, "kept": 5}


@pytest.mark.parametrize(
    ("written", "published"),
    [
        ("é <!-- a --> b <!-- c -->", "é  b "),
        ("<!-- a\n\n```\nb\n```\n-->\nc", "\n\n\n\n\n\nc"),
        ("a <!-- b\n\nc --> d", "a \n\n d"),
        ("a\n\n    <!-- b -->\n", "a\n\n    \n"),
        ("a\n<!-- never closed\nb", "a\n\n"),
        ("[//]: # (a note)\nb", "\nb"),
        ("`<!--` a <!-- b --> `-->`", "`<!--` a  `-->`"),
        ("Names <!-- as such\n\n<!-- b -->", "Names <!-- as such\n\n"),
        *((text, text) for text in ("``a ` <!-- b -->``", "- a\n  ~~~\n  <!-- b -->\n  ~~~", "\\<!-- a -->", "a <!--")),
    ],
)
def test_comments_are_left_out_and_code_is_not(written, published):
    assert mask_markdown(written, Redact()) == published


def test_a_fingerprint_sees_only_the_users_own_patterns():
    written = f"{KEY} <!-- a --> **b** host1.corp.example\n*c* host1.corp.**example**\nProject\nZoë"
    assert as_fingerprinted(written, RULES) == f"{KEY} <!-- a --> **b** █████\nc █████\nProject\nZoë"


PIECES = [KEY, "Project Zoë", "a.corp.example", "<!--", "-->", "```", "&amp;", "\\n", "%20", "\ud800", *"\n\n *_`\\>é"]


@settings(max_examples=500, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join), st.sampled_from([mask, mask_markdown]))
def test_lines_stay_and_matches_go(written, publish):
    published = publish(written, RULES)
    assert published.count("\n") == written.count("\n")
    assert not any(piece in published for piece in PIECES[:3])


def test_a_text_that_skips_the_layers_has_none_of_them():
    layers = [each for each in (*vars(spellings).values(), *spellings._WRAPS) if isinstance(each, spellings._Layer)]
    texts = (f"a{one}{other}41;b" for one, other in product(map(chr, range(256)), repeat=2))
    skipped = [spellings.Spelling(text) for text in texts if spellings._HAS_NO_LAYER.fullmatch(text)]
    assert skipped
    assert [each.text for each in skipped for layer in layers if each.without(layer) is not each] == []
