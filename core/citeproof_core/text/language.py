"""A rough guess at a text's language: enough to know when word matching, or a rule for English, cannot work."""

import re
import unicodedata
from collections import Counter

_COMMON = {
    "en": "the of and to is was for that with by at from it are were has have his her this which be not its on as in a",
    "de": "der die das und ist von mit den dem des ein eine wurde im auf für nicht sich zu als auch bei nach am in",
    "fr": "le la les de des du et est un une dans pour par sur au aux qui que il elle été en a pas avec ce sont on",
    "es": "el la los las de del y es un una en por para con que fue se su al como más a",
    "it": "il lo la gli le di del della e è un una in per con che nel nella dei sono stato fu a da",
    "pt": "o a os as de do da dos das e é um uma em no na por para com que foi não",
    "nl": "de het een van en is in op met voor werd door dat zijn niet aan bij te",
    "pl": "i w z na się nie do jest że od przez roku po oraz był dla to a",
    "sv": "och att det som är på av för med den till har ett var och og er af til blev ble i en",
    "cs": "je se na v ve byl byla roce že pro ze jako od do a",
    "tr": "ve bir bu ile için olarak da de yılında olan en",
    "id": "yang dan di ini dengan untuk dari pada adalah tahun oleh",
    "fi": "ja oli ei että vuonna se hän sekä myös ovat on",
    "ro": "și în este cu pe din fost care un o la de a",
    "hu": "az és hogy nem egy volt ben ban is a",
    "vi": "và của là các có được trong một năm những",
}
_LANGUAGES = {language: frozenset(words.split()) for language, words in _COMMON.items()}
FUNCTION_WORDS = frozenset[str]().union(*_LANGUAGES.values())
_PARTICLE = re.compile(r"(?<=[^\W\d]) (?:van(?: der?)?|von|de(?: la|l)?|d[aiu]|al|el)(?=[ -][A-Z])")
_SAMPLE = 4000


def guess_language(text: str) -> str | None:
    """A language code for Latin script, the script's name for any other, or None when the text does not tell."""
    if len(text) > _SAMPLE:
        middle = (len(text) - _SAMPLE) // 2
        text = text[middle : middle + _SAMPLE]
    scripts: Counter[str] = Counter()
    for char, count in Counter(text).items():
        if char.isalpha():
            script = unicodedata.name(char, "?").partition(" ")[0].partition("-")[0].lower()
            is_cjk = script in ("cjk", "hiragana", "katakana")
            scripts["cjk" if is_cjk else script] += count * (3 if is_cjk else 1)
    if not scripts:
        return None
    if (script := scripts.most_common(1)[0][0]) != "latin":
        return script
    # Names are left out: "Los Angeles" and "Ludwig van Beethoven" are at home in any language.
    text = _PARTICLE.sub(" ", text)
    words = Counter(re.findall(r"(?<![\w'’])[^\W\dA-Z_]+\b", text[:1].lower() + text[1:]))
    english = _LANGUAGES["en"]

    def uses(common: frozenset[str]) -> int:
        return sum(words[word] for word in common)

    best = max(_LANGUAGES, key=lambda language: uses(_LANGUAGES[language]))
    # Only the words that English does not share speak for another language.
    if uses(_LANGUAGES[best] - english) >= max(2, uses(english) / 2):
        return best
    return "en" if uses(english) else None


def differ(claim: str, source: str) -> bool:
    first, second = guess_language(claim), guess_language(source)
    return first is not None and second is not None and first != second
