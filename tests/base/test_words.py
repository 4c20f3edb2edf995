from fastbrain.base.words import aligned

ROWS = [["Name", "Won"], ["a long one", "7"]]


def test_columns_line_up():
    assert aligned(ROWS, gap=2) == ["Name        Won", "a long one  7"]
    assert aligned(ROWS, figures_right=True) == ["Name         Won", "a long one     7"]
    assert aligned([]) == []
