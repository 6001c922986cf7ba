import pytest

from citeproof_core.text.language import guess_language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Ludwig van Beethoven died in Vienna.", "en"),
        ("Miguel de la Madrid met Charles de Gaulle in Los Angeles.", "en"),
        ("It opened in 1932. " * 400, "en"),
        ("He was de facto ruler in 1990.", "en"),
        ("Die Brücke wurde 1932 in Betrieb genommen.", "de"),
        ("Le pont a été ouvert en 1932.", "fr"),
        ("El puente fue inaugurado en 1932.", "es"),
        ("De brug werd in 1932 geopend.", "nl"),
        ("Мост открыт в 1932 году.", "cyrillic"),
        ("1932", None),
    ],
    ids=range(10),
)
def test_guess(text, language):
    assert guess_language(text) == language
