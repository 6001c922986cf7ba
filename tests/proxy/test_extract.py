"""What is kept of a file, and what is recognised as not being the source."""

import json

import pytest

from citeproof_core.evidence.table_rows import header_above
from citeproof_proxy.extract.document import extract
from tests.support.pdfs import SCAN, pdf
from tests.support.web import PROSE, page

RUSSIAN = "Мост через реку Орм был открыт в 1932 году. Его строили четыре года, и он до сих пор служит городу. " * 3


def read(body, media_type="text/html", charset=None):
    body = body.encode() if isinstance(body, str) else body
    return extract(body, "https://example.org/a", media_type, charset).source


def linked_data(**record):
    return f'<script type="application/ld+json">{json.dumps(record)}</script>'


def test_everything_that_can_be_evidence():
    head = '<meta name="author" content="Ann Lee"><meta property="article:published_time" content="2019-05-03T08:00">'
    extra = """<figure><img src="a.jpg"><figcaption>The arch in 1931</figcaption></figure>
    <span role="img" aria-label="3 out of 5 stars"></span><style>p { color: red }</style><script>var x = 1</script>
    <table><tr><th>Year</th><th>Kind</th><th>Count</th></tr><tr><td rowspan="2">1990</td><td>Cars</td><td>161</td></tr>
    <tr><td>Vans</td><td>9</td></tr></table>"""
    source = read(page(head=head, extra=extra))
    assert (source.title, source.byline, source.published) == ("The Orm Bridge", "Ann Lee", "2019-05-03")
    wanted = {PROSE, "The arch in 1931", "3 out of 5 stars", "Year | Kind | Count", "1990 | Vans | 9", "Ann Lee"}
    assert source.complete and wanted <= set(source.text.split("\n"))
    assert not any(junk in source.text for junk in ("color", "var x", "Home"))


def test_a_row_is_not_read_under_the_headers_of_the_table_before():
    table = "<div><table><tr><th>{}</th><th>Count</th></tr><tr><td>{}</td><td>250</td></tr></table></div>"
    text = read(page(extra=table.format("Town", "Halby") + table.format("Vehicle", "Cars"))).text
    assert [header_above(text, text.index(row)) for row in ("Halby |", "Cars |")] == ["Town | Count", "Vehicle | Count"]


def test_an_article_held_only_in_linked_data():
    source = read(page("Loading…", head=linked_data(**{"@graph": [{"articleBody": f"<p>{PROSE}</p>"}]})))
    assert source.complete and PROSE in source.text


@pytest.mark.parametrize(
    ("encoding", "meta", "header"),
    [
        ("cp1251", '<meta charset="windows-1251">', None),
        ("koi8-r", "", "koi8-r"),
        ("cp1251", "", None),
        ("utf-16", "", None),
        ("utf-8", "", None),
    ],
)
def test_encodings(encoding, meta, header):
    assert RUSSIAN.strip() in read(page(RUSSIAN, "Мост", meta).encode(encoding), charset=header).text


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        (page("Verify you are human by completing the action below.", "Just a moment..."), "bot_wall"),
        (page("Bitte bestätigen Sie, dass Sie kein Roboter sind.", "Sicherheit"), "bot_wall"),
        (page("Please log in to continue.", "Orm Post"), "login_wall"),
        (page("Welcome back", "Orm Post", extra='<form><input name="u"><input type="password"></form>'), "login_wall"),
        (page("We and our partners use cookies to give you a better experience.\nAccept all", "Hi"), "cookie_wall"),
        (page("Sorry, the page you are looking for could not be found.", "Orm Post"), "soft_404"),
        (page("Try the search box, or one of the links below.", "Page not found"), "soft_404"),
        ("<html><body><noscript>You need to enable JavaScript to run this app.</noscript></body>", "script_shell"),
        ('<html><title>Orm</title><body><div id="root"></div><script src="a.js"></script>', "script_shell"),
        (page("12 captures 5 Feb 2021 - 28 Jan 2026 About this capture", "Wayback Machine"), "archive_toolbar"),
        (page("Publisher Orm Press\nISBN 9780000000002\nLanguage English\nPages 212", "Bridges"), "catalogue_record"),
        (
            page("\u200c" * 77, "The long history of the bridge over the Orm and of all the people who built it"),
            "empty",
        ),
        ("", "empty"),
    ],
)
def test_what_is_not_the_source(html, cause):
    source = read(html)
    assert (source.cause, source.text, source.complete) == (cause, "", False)


@pytest.mark.parametrize(
    "html",
    [
        page("The bridge will be closed on 3 May for repairs.", "Notice"),
        page(f"Sites ask: are you a robot? Captchas say “verify you are human”.\n{PROSE}", "How captchas work"),
        page(extra="<div>We use cookies. Accept all</div><form>Log in to continue <input type='password'></form>"),
        page(f"Error 404 is the web's code for a page not found.\n{PROSE}", "The story of a status code"),
    ],
)
def test_real_pages_that_look_like_walls(html):
    assert read(html).complete


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        (page(f"{PROSE}\nSubscribe to continue reading."), "paywall"),
        (page(head=linked_data(isAccessibleForFree=False)), "paywall"),
        (page(f"Abstract\n{PROSE}", head='<meta name="citation_doi" content="10.1000/x">'), "abstract_only"),
    ],
)
def test_a_stub_is_readable_but_not_complete(html, cause):
    source = read(html)
    assert (source.cause, source.complete) == (cause, False) and PROSE in source.text


def test_plain_text_stays_as_it_is():
    assert read(f"{PROSE}\r\nIf a <b> then c.", "text/plain").text == f"{PROSE}\nIf a <b> then c."


def test_pdf_columns_are_read_in_order_whatever_the_order_of_drawing():
    def column(x, name):
        return [(x, 700 - 12 * n, f"The {name} column goes on here with its line number {n}.") for n in range(12)]

    left, right = column(50, "left"), column(320, "right")
    text = read(pdf([line for pair in zip(right, left, strict=True) for line in pair]), "application/octet-stream").text
    assert text.split() == " ".join(line[2] for line in left + right).split()


def test_pdf_pages_have_their_printed_numbers():
    source = read(
        pdf(
            *(
                [(50, 700, f"This page is about the {part}."), (300, 40, str(41 + n))]
                for n, part in enumerate(["deck", "arch", "piers"])
            )
        )
    )
    assert [each.label for each in source.pages] == ["41", "42", "43"]
    assert source.page_at(source.text.index("arch")) == 2


@pytest.mark.parametrize(
    ("body", "media_type", "cause"),
    [
        (pdf(SCAN, SCAN), "application/pdf", "scanned"),
        (pdf(SCAN, [(50, 700, PROSE[:90])]), "application/pdf", "partly_scanned"),
        (pdf([(50, 700, PROSE[:90])], encrypt="secret"), "application/pdf", "encrypted"),
        (b"%PDF-1.4 cut off", "application/pdf", "unreadable"),
        (b"\x89PNG\r\n" + bytes(200), "text/html", "unsupported_type"),
    ],
    ids=range(5),
)
def test_files_without_all_their_text(body, media_type, cause):
    source = read(body, media_type)
    assert (source.cause, source.complete) == (cause, False)
