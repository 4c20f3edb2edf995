import pytest

from fastbrain.base.spreadsheet import csv_line, not_a_formula


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", "\r=1"])
def test_a_formula_is_made_text(text):
    assert not_a_formula(text) == "'" + text


@pytest.mark.parametrize("text", ["", "+", "-", "a=b"])
def test_other_text_is_left_alone(text):
    assert not_a_formula(text) == text


def test_a_cell_is_quoted_only_if_it_must_be():
    assert csv_line([-1.5, None, "a b", 'c,"d"']) == '-1.5,,a b,"c,""d"""\n'
    assert csv_line(["a b", "c,d"], separator=" ") == '"a b" c,d\n'
