from pathlib import Path

import pandas as pd
import pytest

from fastbrain import FastbrainError, lab
from fastbrain.lab.backprop.columns import Classes
from fastbrain.lab.backprop.datasets import from_one_table, from_two_tables
from fastbrain.lab.backprop.tables import TableOptions

TABLES = Path(__file__).parents[1] / "data" / "tables"
PUBLIC = Path(__file__).parents[3] / "shared" / "samples" / "public"


@pytest.fixture
def file(tmp_path):
    def write(text, name="table.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


@pytest.fixture
def read(file):
    """The rows of one table or of two, as they were understood. `read.notices` has what was said."""

    def read(table, labels=None, label=(), ignore=(), labels_are=None, **said):
        read.notices = []
        options = TableOptions(read.notices.append, label, ignore, labels_are, **said)
        if labels is None:
            samples, read.columns = from_one_table(file(table), options)
        else:
            samples, read.columns = from_two_tables((file(table), file(labels, "labels.csv")), options)
        parts = read.columns.inputs.decoded(samples.inputs), read.columns.labels.decoded(samples.labels)
        return [inputs + labels for inputs, labels in zip(*parts, strict=True)]

    return read


def learned(inputs, labels, **options):
    return lab.gates(inputs=TABLES / f"{inputs}.csv", labels=TABLES / f"{labels}.csv", seed=0, **options)


def public(name):
    return PUBLIC / name if (PUBLIC / name).exists() else pytest.skip("the public tables are not at hand")


def test_a_lone_column_with_decimal_commas_is_one_input():
    comma, point = (
        learned(f"decimal-{mark}-x", "decimal-comma-y", ask="-0,5") for mark in ("comma", "point")
    )
    assert comma.facts["layers"][0] == 1 and (comma.text, comma.facts) == (point.text, point.facts)


def test_pandas_numbered_header_is_not_learned():
    assert "\n4 of 4 rows right" in learned("numbered-header-x", "numbered-header-y", header="yes").text


def test_classes_may_be_any_numbers():
    result = learned("inputs-4", "labels-1-2", ask=["0 0", [0, 1]])
    assert "\n4 of 4 rows right" in result.text and result.text.endswith("0 0 → 1\n0 1 → 2")
    assert result.facts["answers"] == [[1], [2]]


def test_one_table_with_named_classes_is_learned_saved_and_asked(cli):
    text = cli("lab", "gates", "--table", TABLES / "one-table.csv", "--seed", 0, "--out", "mine").stdout
    assert "9 of 9 rows right" in text
    assert cli("lab", "gates", "--load", "mine", "--ask", "8,1", "--ask", "1 8").stdout.endswith(
        "8 1 → wide\n1 8 → tall\n"
    )


def test_windows_1252_reads_as_utf_8(file):
    saved = TABLES / "windows-1252.csv"
    old, new = (lab.gates(table=path, seed=0) for path in (saved, file(saved.read_text("cp1252"))))
    assert (old.text, old.notices[-1]) == (new.text, new.notices[-1]) and "Größe" in old.notices[-1]


def test_iris():
    facts = lab.gates(table=public("iris.csv"), seed=0).facts
    assert facts["classes"] == [["Iris-setosa", "Iris-versicolor", "Iris-virginica"]]
    assert facts["layers"][0] == 4 and facts["held_out"] and facts["accuracy"] > 0.85


def test_the_wisconsin_biopsies():
    result = lab.gates(table=public("breast-cancer-wisconsin.csv"), seed=0)
    assert (result.facts["classes"], result.facts["left_out"]) == ([[2, 4]], 16)
    assert "Left out 16 of 699 rows" in result.notices[0] and result.facts["accuracy"] > 0.85


def test_amounts_of_any_range_are_answered_and_scored_in_their_own_units(file):
    path = file("area,price\n" + "".join(f"{area},{50_000 + 3000 * area}\n" for area in range(20, 200)))
    result = lab.gates(table=path, seed=0, ask="100")
    assert (
        result.facts["answers"] == [[pytest.approx(350_000, rel=0.05)]] and result.facts["accuracy"] is None
    )
    assert 100 < result.facts["test_rms"] < 20_000


def test_inputs_may_be_words(file):
    path = file("a,b,xor\nFALSE,FALSE,FALSE\nFALSE,TRUE,TRUE\nTRUE,FALSE,TRUE\nTRUE,TRUE,FALSE\n")
    result = lab.gates(table=path, seed=0, ask="TRUE FALSE")
    assert "\n4 of 4 rows right" in result.text and result.facts["answers"] == [["TRUE"]]
    with pytest.raises(FastbrainError, match="b must be one of FALSE, TRUE, not 'maybe'"):
        result.trained.answer(["TRUE maybe"])


def test_a_wrong_class_is_counted_wrong(file):
    result = lab.gates(table=file("x,kind\n1,a\n1,b\n5,c\n"), seed=0)
    assert "2 of 3 rows right" in result.text and result.text.count("wrong") == 1


def test_the_saved_rows_can_be_learned_again(file, read, tmp_path):
    lab.gates(table=file('0.5,red,"big, old"\n2,red,not so\n3,sky blue,not so\n'), out=tmp_path / "out")
    saved = ((tmp_path / "out" / f"train-{part}.txt").read_text() for part in ("inputs", "labels"))
    assert read(*saved, header="no") == [
        [0.5, "red", "big, old"],
        [2, "red", "not so"],
        [3, "sky blue", "not so"],
    ]


def test_a_users_words_stay_text(file, tmp_path):
    result = lab.gates(table=file("x,\x1b[2J\n1,=1+1\n2,\x1b[31m\n"), out=tmp_path / "out")
    assert (tmp_path / "out" / "train-labels.txt").read_text() == "'=1+1\n\\x1b[31m\n"
    assert "\x1b" not in result.text + result.notices[-1] + (tmp_path / "out" / "table.txt").read_text()


@pytest.mark.parametrize(
    "text",
    [
        "0.5 -1\n2 30\n",
        "  0.5   -1 \n2\t30",
        "\ufeffx,y\r\n0.5,-1\r\n\r\n2, 30\r\n,\r\n",
        "My data 2\n\ninput 1;input 2\n0,5;-1;\n2;3E1;\n",
        "input 1\tinput 2\n0,5\t−1\n+2\t30\n",
        '# a note\n"0,5","-1"\n# another\n"2","30"\n',
        ".5,\t-1\r2,\t30.\r",
        ",x,y\n0,.5,-1\n1,2,30\n",
        '"x" "y"\n"1" .5 -1\n"2" 2 30\n',
        'sep=,\nId,"x\n(cm)",y\n7,.5,-1\n9,2,30\n',
        "\uff10.\uff15;(1)\n2;30\n",
        "0.5,1-\n2,30\n",
        "Prices,,,\n,,,\n,x,,y\n,$0.50,,-1\n,$2.00,,30\n",
    ],
)
def test_rows_as_people_save_them(read, text):
    assert read(text, "0\n1\n") == [[0.5, -1, 0], [2, 30, 1]]


@pytest.mark.parametrize("cells", ["1.234;0,5", "1.234,0;0,5", "1,234;0.5", "1'234;0.5", "1\u00a0234;0,500"])
def test_the_other_numbers_settle_a_thousands_mark(read, cells):
    assert read(f"{cells};1\n") == [[1234, 0.5, 1]]


@pytest.mark.parametrize("text", ["30;450\n70;1.050\n", "30\t450\n70\t1.050\n", "30;450\n70;1,050\n"])
def test_a_mark_that_no_number_settles_is_asked_about(read, text):
    with pytest.raises(FastbrainError, match=r"line 2: .* may be 1.05 or 1050; set `decimal`"):
        read(text)
    decimal, thousands = ("dot", "comma") if "." in text else ("comma", "dot")
    assert read(text, decimal=thousands) == [[30, 450], [70, 1050]]
    assert read(text, decimal=decimal) == [[30, 450], [70, 1.05]]


def test_a_dot_is_decimal_between_commas_or_spaces_but_is_asked_about_in_a_lone_column(read):
    assert read("30,450\n70,1.050\n") == read("30 450\n70 1.050\n") == [[30, 450], [70, 1.05]]
    with pytest.raises(FastbrainError, match="`decimal`"):
        read("30\n70\n", "450\n1.050\n")


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("-0,5\n1,5\n", [-0.5]),
        ("3,05\n1,5\n", [3.05]),
        ("3,5\n2\n", [3.5]),
        ("x\n3,5\n1,5\n", [3.5]),
        ("x,y\n3,05\n1,5\n", [3, 5]),
        ("My gate\n1,0\n1,1\n", [1, 0]),
    ],
)
def test_a_comma_between_digits_is_read_by_the_evidence(read, text, first):
    assert read(text, "1\n0\n")[0][:-1] == first


def test_a_comma_between_digits_is_asked_about_without_evidence(read):
    files = ("3,5\n1,5\n", "1\n0\n")
    with pytest.raises(FastbrainError, match="'3,5' may be one number or two; set `decimal`"):
        read(*files)
    assert read(*files, decimal="comma")[0] == [3.5, 1]
    assert read(*files, decimal="dot")[0] == [3, 5, 1]


def test_a_hash_is_part_of_a_cell(read):
    rows = [["#00ff00", 1, "Store # 1"], ["red", 2, "Store # 2"], ["#00ff00", 3, "Aisle 5 #b"]] * 2
    text = "".join(f"{colour},{size},{shop}\n" for colour, size, shop in rows)
    assert read(text) == read("colour,size,shop\n" + text) == rows


def test_every_line_that_is_not_a_row_gets_a_notice(read):
    assert read("# a note\nMy data\nof May\n\nx,y\n1,5\n# 2,6\n3,7\n") == [[1, 5], [3, 7]]
    assert [notice.split(": ")[1] for notice in read.notices[:3]] == [
        "skipped 2 comment lines, from line 1",
        "skipped 2 title lines, from line 2",
        "line 5 is the header",
    ]


def test_an_empty_column_with_a_heading_gets_a_notice(read):
    assert read("x,y,kind\n1,5,\n3,7,\n") == [[1, 5], [3, 7]]
    assert read.notices[1].endswith("left out 1 empty column, from 'kind'")


def test_rows_of_words_below_the_header_are_never_skipped(read):
    text = "grade,reads\n" + "K,no\n" * 6
    with pytest.raises(FastbrainError, match="line 2: 'K' is not a number"):
        read(text + "1,no\n2,yes\n" * 10)
    assert read(text + "1,no\n2,yes\n") == [["K", "no"]] * 6 + [["1", "no"], ["2", "yes"]]


@pytest.mark.parametrize("header", ["400,450,520,class", "0,1,2,class", "3998.5,3996.6,3994.7,class"])
def test_numbers_beside_a_heading_are_a_header(read, header):
    rows = [[n / 10, n / 20, n / 40, "ab"[n % 2]] for n in range(1, 9)]
    assert read(header + "".join("\n" + ",".join(map(str, row)) for row in rows)) == rows


@pytest.mark.parametrize(
    ("first", "row"),
    [
        ("2019,2020,2021,2022", "{n},{n},{n},{n}.5"),
        ("2019,2020,2021", "{n}000,{n}100,{n}200"),
        ("700,450,520", "{n},{n},{n}"),
        ("2,3,7", "{n}.5,{n}.25,{n}.1"),
        ("0,1", "{n},{n}"),
        ("3,2,class", "{n},{n},a"),
    ],
)
def test_a_first_row_that_may_be_a_header_is_asked_about(read, first, row):
    text = "\n".join([first, *(row.format(n=n) for n in range(1, 6))]).replace("4,a", "4,b")
    text = text.replace("5,a", "5,b")
    with pytest.raises(FastbrainError, match="line 1: this may be a header or a row; set `header`"):
        read(text)
    assert read(text, header="yes") == read(text, header="no")[1:]
    assert len(read(text, header="yes")) == 5


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"{n},{n * n}\n" for n in range(1, 9)),
        "".join(f"{n >> 2},{n >> 1 & 1},{n & 1},{int(n == 0)}\n" for n in range(8)),
        "".join(f"{n},{n + 1},{n + 2},{'ab'[n % 2]}\n" for n in range(8)),
    ],
    ids=["sorted", "truth table", "counting beside a class"],
)
def test_an_ordinary_first_row_is_kept_without_a_question(read, text):
    assert len(read(text)) == 8


@pytest.mark.parametrize(
    ("text", "option", "choice"),
    [("2019,2020,2021\n4,5,1\n6,2,0\n", "--header", "yes"), ("30;450\n70;1.050\n", "--decimal", "comma")],
)
def test_the_command_names_the_option_that_settles_a_question(cli, file, text, option, choice):
    command = ("lab", "gates", "--table", file(text), "--epochs", 1)
    assert f"set {option} to" in cli(*command, code=2).stderr
    assert "from 2 rows" in cli(*command, option, choice).stderr


@pytest.mark.parametrize("index", [False, True])
@pytest.mark.parametrize("name", [None, "kind"])
@pytest.mark.parametrize("labels", [[0, 1, 1], ["cat", "dog", "dog"]])
def test_what_pandas_writes(read, index, name, labels):
    inputs, column = pd.DataFrame([[0.5, 7], [1.5, 8], [2.5, 9]]), pd.Series(labels, name=name)
    rows = [[*row, label] for row, label in zip(inputs.to_numpy().tolist(), labels, strict=True)]
    header = None if index else "yes"
    assert read(inputs.to_csv(index=index), column.to_csv(index=index), header=header) == rows
    inputs[name or 2] = column
    assert read(inputs.to_csv(index=index), header=header) == rows


def test_a_column_of_phrases_may_have_a_header(read):
    rows = [[1, "not spam"], [2, "spam"], [3, "spam"]]
    assert read("1\n2\n3\n", "kind of mail\nnot spam\nspam\nspam\n") == rows
    with pytest.raises(FastbrainError, match=r"unequal row counts.*set `header`"):
        read("1\n2\n3\n", "not spam\nspam\nspam\n")
    assert read("1\n2\n3\n", "not spam\nspam\nspam\n", header="no") == rows


@pytest.mark.parametrize("gap", ["", "?", "NA", "nan", "#DIV/0!"])
def test_rows_with_a_missing_value_are_left_out_and_counted(read, gap):
    assert read(f"{gap},{gap},a\n1,2,a\n3,{gap},b\n5,6,{gap}\n7,8,none\n") == [[1, 2, "a"], [7, 8, "none"]]
    assert read.columns.left_out == 3 and "Left out 3 of 5 rows" in read.notices[0]
    assert read("1\n2\n3\n", f"1\n{gap or 2 * chr(34)}\n0\n") == [[1, 1], [3, 0]]


def test_words_that_look_the_same_are_one_class_and_near_misses_are_told(read):
    rows = read('1,né à\n2,ne\u0301\u00a0à\n3,"né\nà"\n4,AA\n5,Aa\n')
    assert [word for _, word in rows] == ["né à"] * 3 + ["AA", "Aa"]
    assert read.notices[0].endswith("different classes: AA, Aa")


def test_columns_are_chosen_by_heading_or_number(read):
    table = "Kind,name,x,y\na,Ann,1,2\nb,Bob,3,4\nb,Cy,5,6\n"
    assert read(table, label=["kind"], ignore=["2"])[0] == [1, 2, "a"]
    assert read(table, label=["x", "1"], ignore=["name"])[0] == [2, 1, "a"]
    with pytest.raises(FastbrainError, match="'name' holds text that seldom repeats"):
        read(table, label=["Kind"])
    with pytest.raises(FastbrainError, match="give one of Kind, name, x, y, or a number from 1 to 4"):
        read(table, label=["z"])


@pytest.mark.parametrize(
    ("labels", "labels_are", "are_classes"),
    [
        ([3, 7, 9] * 2, None, True),
        ([3, 7, 9] * 2, "amounts", False),
        ([1, 4, 9, 16, 25, 36], None, False),
        ([1, 4, 9, 16, 25, 36], "classes", True),
        ([1.5, 2.5, 3.5] * 2, None, False),
        ([-1, 1] * 3, None, False),
    ],
)
def test_few_whole_numbers_are_classes_unless_told_otherwise(read, labels, labels_are, are_classes):
    rows = read("1\n" * 6, "\n".join(map(str, labels)), labels_are=labels_are)
    assert [row[1] for row in rows] == labels and isinstance(read.columns.labels[0], Classes) == are_classes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2\n\n3\n", "line 3: ragged rows"),
        ("1 2\n3 four\n", "line 2: 'four' is not a number"),
        ("one 2\n3 4\n", "line 1: this may be a header or a row"),
        ("1,2\n3,4 # a note\n", "line 2: '4 # a note' is not a number"),
        ("x,y\n5%,1\n", "line 2: '5%' is not a number"),
        ("1e999 1\n", "too large"),
        ("1,?\n?,2\n", "every row has a missing value"),
        ('1,a\n2,"b\n3,c\n', "line 2: a quotation mark"),
        ("1\n2\n", "a column of inputs and one of labels"),
        ("x y\n", "no rows"),
        ("", "no rows"),
        pytest.param("1 2 3 4 5\n" * 50_001, "250,000 cells", id="too many cells"),
        pytest.param(
            "".join(f"a{n % 99},b{n % 99}\n" for n in range(11_000)), "needs 198 columns", id="too wide"
        ),
        pytest.param("1 " * 1001, "the limit is 1,000", id="too many columns"),
        pytest.param(
            "".join(f"1,c{n}\n" for n in range(101)), "101 classes.*`ignore`.*`label`", id="too many classes"
        ),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(FastbrainError, match=cause):
        read(text)


@pytest.mark.parametrize("labels", ["1\n", "0\n1\n0\n"])
def test_labels_must_be_as_many_as_inputs(read, labels):
    with pytest.raises(FastbrainError, match="unequal row counts"):
        read("5\n6\n", labels)
