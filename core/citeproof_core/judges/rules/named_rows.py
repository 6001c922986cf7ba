"""Finds the row and the column of a source's table that a claim's figure belongs to."""

from citeproof_core.evidence.table_rows import cells, is_row
from citeproof_core.judges.rules.case import Case, Sentence
from citeproof_core.text.figures import Figure
from citeproof_core.text.measures import measure_terms, years_in
from citeproof_core.text.words import terms
from citeproof_core.values import Claim


def statement_of(claim: Claim, figure: Figure) -> str:
    """The claim without the rows or items that the figure is not in."""
    lines, own = claim.claim.split("\n"), claim.claim.count("\n", 0, figure.start)
    return "\n".join(line for number, line in enumerate(lines) if number == own or line not in claim.items)


def is_named_row(case: Case, statement: str, row: Sentence) -> bool:
    """Whether the statement names the row by its first cell of words, and by more of its cells than any other row."""
    known = set(terms(f"{statement} {case.claim.title}"))

    def named_cells(each: Sentence) -> list[bool]:
        return [words <= known for words in _row_names(each)]

    named = named_cells(row)
    others = [named_cells(each) for each in case.nearest if is_row(each.text) and each.text != row.header]
    return any(named[:1]) and all(sum(named) >= sum(other) for other in others)


def is_in_named_column(figure: Figure, row: Sentence, statement: str) -> bool:
    """Or, in a row without a header, is the only figure."""
    headers, column = cells(row.header), row.text.count("|", 0, figure.start)
    if len(headers) != len(cells(row.text)):
        return len(row.figures) == 1
    heading, known = set(terms(headers[column])), set(terms(statement))
    if not measure_terms(row.text):  # a year alone says little, so the whole heading must fit
        return bool(heading) and heading <= known
    return years_in(headers[column]) <= years_in(statement) and not heading.isdisjoint(known)


def _row_names(row: Sentence) -> list[set[str]]:
    """The terms of each cell of words. A row of figures goes by the year that it opens with."""
    names = [words for cell in cells(row.text) if (words := measure_terms(cell))]
    year = years_in(cells(row.text)[0])
    return [year] if year and not names else names
