import pytest
from live.servers import reply

from rubricary.live.kinds.rfc import locate

AT_MARGIN = """\
Request for Comments: 9001

  1. INTRODUCTION                                                      1

  2.1. Size limits                                                     2

  3. MAIL                                                              3

1. INTRODUCTION

A name server listens on port

25 (SMTP).  It is case-
insensitive.

   2. Second step of a list.

Still the introduction.

2. NAMES

2.1. Size limits

labels          63 octets or less, and this sentence runs

Author                                                          [Page 9]
\f
RFC 9001                      Names                        November 1987


over the page.

2.10. Later

Said twice.

3. MAIL

Said twice.

Appendix A.  Notes

A.1.  First note

In the "appendix".
"""
INDENTED = """\
RFC 9002

   1.  INTRODUCTION ...............................    5

      2.1  Host Names ..............................   13

1.  INTRODUCTION

   2.  A list item.

2.  GENERAL ISSUES

   2.1  Host Names

      a letter or a digit

   2.2  Using DNS

      other words
"""
CENTRED = """\
RFC: 9003

1.  INTRODUCTION ..................... 1

                            1.  INTRODUCTION

1.1.  Motivation

  split by a

[Page 1]
\f
September 1981
                                                       Internet Protocol

  tall header

                              2.  OVERVIEW

  the overview
"""


@pytest.mark.parametrize(
    ("text", "quote", "section", "answer"),
    [
        (AT_MARGIN, "labels 63 octets or less", "2.1", (True, 24, "2.1")),
        (AT_MARGIN, "labels 63 octets or less", "2", (True, 24, "2.1")),
        (AT_MARGIN, "labels 63 octets or less", "", (True, 24, "2.1")),
        (AT_MARGIN, "labels 63 octets or less", "3", (False, 24, "2.1")),
        (AT_MARGIN, "3 octets or less", "2.1", (False, None, None)),
        (AT_MARGIN, "sentence runs over the page", "2.1", (True, 24, "2.1")),
        (AT_MARGIN, "…labels 63 … over the page", "2.1", (True, 24, "2.1")),
        (AT_MARGIN, "Size limits", "2.1", (True, 22, "2.1")),
        (AT_MARGIN, "case-insensitive", "1", (True, 13, "1")),
        (AT_MARGIN, "Still the introduction", "1", (True, 18, "1")),
        (AT_MARGIN, "Said twice", "3", (True, 39, "3")),
        (AT_MARGIN, "Said twice", "2.1", (False, 35, "2.10")),
        (AT_MARGIN, "the “appendix”", "A", (True, 45, "A.1")),
        (INDENTED, "letter or a digit", "2.1", (True, 15, "2.1")),
        (INDENTED, "A list item", "2", (False, 9, "1")),
        (CENTRED, "split by a tall header", "1.1", (True, 9, "1.1")),
        (CENTRED, "the overview", "2", (True, 20, "2")),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_locate(text, quote, section, answer):
    assert tuple(locate(text, quote, section).values()) == answer


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1"])
def test_either_encoding_and_any_spelling_of_the_section(bench, web, encoding):
    server = web({"/rfc7.txt": reply("RFC 7\r\n\r\n1.  Café\r\n\r\n   déjà vu\r\n".encode(encoding))})
    probe = bench.observe("kind: rfc, number: 7, section: §1., quote: déjà vu", rfc=server.url)
    assert probe.observed == {"found": True, "line": 5, "section": "1"}


@pytest.mark.parametrize("answer", [reply(status=404), reply("<html>RFC 7 is away</html>"), reply("")])
def test_a_missing_text_is_not_a_missing_quotation(bench, web, answer):
    assert bench.observe("kind: rfc, number: 7, quote: x", rfc=web({"/rfc7.txt": answer}).url).status == "unreachable"


def test_a_quotation_that_is_not_there_never_becomes_a_baseline(bench, web):
    server = web({"/rfc9001.txt": reply(AT_MARGIN)})
    assert bench.observe("kind: rfc, number: 9001, quote: invented", rfc=server.url).status == "drift"
    assert bench.observe("kind: rfc, number: 9001, quote: invented, expect: {found: false}").status == "match"
