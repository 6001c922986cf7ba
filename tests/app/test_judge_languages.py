"""How the embedded judge tells a language, and reads its numbers and dates. No model is needed."""

import pytest

from citeproof.judges.embedded.languages import Languages
from citeproof.judges.embedded.notation import amounts_in, dates_in

OPENED = {
    "ar": "افتتح الجسر في 3 مايو 1932 بعد سنوات طويلة من العمل في المدينة.",
    "cs": "Most byl otevřen 3. května 1932 a stavba trvala několik let.",
    "de": "Die Brücke wurde am 3. Mai 1932 für den Verkehr freigegeben.",
    "el": "Η γέφυρα άνοιξε στις 3 Μαΐου 1932 μετά από πολλά χρόνια.",
    "en": "The bridge was opened to traffic on 3 May 1932.",
    "es": "El puente se inauguró el 3 de mayo de 1932 tras varios años de obras.",
    "fi": "Silta avattiin liikenteelle 3. toukokuuta 1932, ja se on yhä käytössä.",
    "fr": "Le pont a été ouvert à la circulation le 3 mai 1932.",
    "hi": "यह पुल 3 मई 1932 को यातायात के लिए खोला गया था।",
    "id": "Jembatan ini dibuka untuk umum pada 3 Mei 1932 dan masih digunakan.",
    "it": "Il ponte è stato aperto al traffico il 3 maggio 1932.",
    "ja": "この橋は1932年5月3日に開通しました。",
    "ko": "이 다리는 1932년 5월 3일에 개통되었다.",
    "nl": "De brug werd op 3 mei 1932 voor het verkeer geopend.",
    "pl": "Most został otwarty dla ruchu 3 maja 1932 roku i stoi do dziś.",
    "pt": "A ponte foi inaugurada em 3 de maio de 1932 e ainda não foi substituída.",
    "ru": "Мост был открыт для движения 3 мая 1932 года.",
    "sv": "Bron öppnades för trafik den 3 maj 1932 och är fortfarande i bruk.",
    "tr": "Bu köprü 3 Mayıs 1932 tarihinde bir tören ile trafiğe açıldı.",
    "uk": "Міст було відкрито для руху 3 травня 1932 року.",
    "zh": "这座桥于1932年5月3日建成通车。",
}


@pytest.mark.parametrize("language", OPENED)
def test_a_language_is_told_and_its_date_read(language):
    assert Languages.of(OPENED["en"], "", [OPENED[language]]) == Languages("en", (language,))
    assert [(each.year, each.month, each.day) for each in dates_in(OPENED[language], language)] == [(1932, 5, 3)]


@pytest.mark.parametrize(
    ("language", "text", "number"),
    [
        ("de", "48.900 Menschen", 48_900),
        ("de", "1,2 Milliarden Euro", 1.2e9),
        ("de", "2 Billionen", 2e12),
        ("de", "37 m hoch", 37),
        ("fr", "48 900 personnes", 48_900),
        ("es", "3,5 millones", 3.5e6),
        ("ru", "12 млн рублей", 12e6),
        ("zh", "4.89万人", 48_900),
        ("ja", "3億円", 3e8),
        ("hi", "1,25,000 लोग", 125_000),
        ("hi", "२ करोड़", 2e7),
        ("ar", "١٩٣٢", 1932),
    ],
)
def test_numbers(language, text, number):
    assert [each.number for each in amounts_in(text, language)] == [pytest.approx(number)]


def test_text_too_short_to_tell_follows_the_rest():
    assert Languages.of("Ada Falk, Born: 1932", "", ["Falk | 1932"]).are_english
    assert Languages.of("Ada Falk, 1932", "", [OPENED["de"]]) == Languages("de", ("de",))
    assert Languages.of("It opened in 1932.", "", [OPENED["de"]]).claim == "en"
    assert Languages.of("Ada Falk, 1932", "en", [OPENED["de"]]).differ


def test_a_weak_or_unmeasured_language_is_named():
    assert Languages("en", ("zh",)).caveat is None
    assert "misses many errors in German" in Languages("de", ("de",)).caveat
    assert "Finnish is unmeasured" in Languages("en", ("en", "fi")).caveat
