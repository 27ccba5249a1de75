"""A quotation keeps the negation that governs it, and no other."""

import pytest

from hermes_continuation.brief.quotation import exact_words


@pytest.mark.parametrize(
    ("message", "quoted", "kept"),
    [
        (
            "never push, merge or deploy on fridays",
            "deploy on fridays",
            "never push, merge or deploy on fridays",
        ),
        ("never push and always ask first", "always ask first", "always ask first"),
        ("no csv, use xml", "use xml", "use xml"),
        ("nunca sobrescreve nada e me pergunta antes", "me pergunta antes", "me pergunta antes"),
    ],
)
def test_how_far_a_negation_reaches(message, quoted, kept):
    assert exact_words(quoted, message) == kept
