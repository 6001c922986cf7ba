import pytest

from citeproof_core.evidence.quotes import locate

FAR = f"It opened in 1932. {'Ships pass below. ' * 500}It shut in 1970."


@pytest.mark.parametrize(
    ("quote", "text", "found", "match"),
    [
        ("opened in 1932", "It opened in 1932.", ["opened in 1932"], "exact"),
        ("the town's first bridge", "It is the town&#8217;s first bridge.", ["the town&#8217;s first bridge"], None),
        ("a suspension bridge", "It is a suspen-\nsion bridge.", ["a suspen-\nsion bridge"], None),
        ('THE "final" span - at last', "the “ﬁnal”\u00a0span – at last", ["the “ﬁnal”\u00a0span – at last"], None),
        ("The bridge ... in 1932", "The bridge, an arch, opened in 1932.", ["The bridge", "in 1932"], None),
        ("It shut in 1970 ... It opened in 1932", FAR, ["It opened in 1932", "It shut in 1970"], None),
        ("It opened in 1932 … shut in 1970", FAR, ["It opened in 1932", "shut in 1970"], None),
        ("The pier ... opened in 1932", "The pier, not yet lit, opened in 1932.", ["The pier", "opened in 1932"], None),
        ("Peak ... Ireland | 64", "Chart | Peak\nUK | 3\nIreland | 64", ["Peak", "Ireland | 64"], None),
        ("1932年に開通", "橋は1932年に開通した。", ["1932年に開通"], "exact"),
    ],
)
def test_typography_is_forgiven(quote, text, found, match):
    located = locate(quote, text)
    assert [text[start:end] for start, end in located.spans] == found
    assert located.match == (match or "normalized")


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("opened in 1933", "It opened in 1932."),
        ("5 billion dollars", "It cost 25 billion dollars."),
        ("5 billion dollars", "It cost 2.5 billion dollars."),
        ("able to open it", "They were unable to open it."),
        ("in 1932 ... The bridge", "The bridge opened in 1932."),
        ("The bridge ... was destroyed", "The bridge opened in 1932."),
        ("The bridge ... was destroyed in 1944", "The bridge opened in 1932. The church was destroyed in 1944."),
        ("The bridge was ... destroyed in 1944", "The bridge was not destroyed in 1944."),
        ("The bridge ... destroyed in 1944", "The bridge wasn’t, as some say, destroyed in 1944."),
        ("It opened in 1932 ... closed to lorries", "It opened in 1932. It was never closed to lorries."),
        ("Die Brücke wurde ... zerstört", "Die Brücke wurde 1944 nicht zerstört."),
        ("Мост ... был разрушен", "Мост не был разрушен."),
        ("the", "the bridge"),
        ("", "The bridge"),
        ("... ... ... ... ...", "Wait ... ... ... ... ... more"),
    ],
)
def test_wording_is_not(quote, text):
    assert locate(quote, text) is None
