import gzip
import subprocess
import sys
import unicodedata

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from pandas.testing import assert_frame_equal

from course.data import BadTable, read_table, tables
from course.data.delimited import decode
from tests.shared_data import shared_file

CLEAN = "length,mass,class\n1.3,12,bass\n0.7,3,Äsche\n-0.25,4,bass\n"
FISH = pd.DataFrame(
    {"length": [1.3, 0.7, -0.25], "mass": [12, 3, 4], "class": ["bass", "Äsche", "bass"]}
)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
ARFF = """% A sample
@RELATION fish
@attribute length REAL
@Attribute 'mass' integer
@attribute class {bass, 'Äsche'}
@DATA
1.3, 12, bass
% a remark
0.7, 3, 'Äsche'
-0.25, 4, bass
"""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    file = tmp_path_factory.mktemp("tables") / "table.txt"

    def read(content, **options):
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(file, **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        GERMAN,
        ARFF,
        ARFF.replace("'", '"').replace("\n", "\r\n").encode("utf-16"),
        ARFF.replace("bass\n", "bass % it's a note, too\n").replace("REAL", "REAL % in m {1}"),
        ARFF.replace("12, bass", '12, "bass"'),
        ARFF.replace(", ", "\t"),
        ARFF.replace(", ", ",\t"),
        ARFF.replace(", ", " "),
        ARFF.replace("class {", "class{"),
        ARFF.replace("12, bass", "12, bass, {5}").replace("3, 'Äsche'", "3, 'Äsche' {0.5} % two"),
        unicodedata.normalize("NFD", ARFF),
        unicodedata.normalize("NFD", CLEAN),
        GERMAN.replace(";", "\t"),
        GERMAN.replace(";", "  "),
        CLEAN.replace(",", " \t "),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", "|"),
        CLEAN.replace("\n", ",,\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n,,\n\n"),
        "Sample fish,,\n\n" + CLEAN,
        "Sample fish, caught in May\n" + CLEAN,
        "sep=;\n" + GERMAN,
        CLEAN.replace("class\n", "class\n-,-,\n"),
        "Fish caught in May 2024\n" + CLEAN.replace(",", " "),
        "# A sample\n# " + CLEAN,
        "# " + CLEAN.replace(",", " "),
        *(CLEAN.encode(codec) for codec in ["utf-8-sig", "utf-16", "cp1252"]),
        CLEAN.replace("-", "−"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    assert_frame_equal(read(content), FISH)


@given(
    st.lists(st.tuples(st.floats(-1e6, 1e6), st.sampled_from(["a", "b c", 'd "e"'])), min_size=1),
    st.sampled_from(",;\t "),
    st.sampled_from(".,"),
    st.booleans(),
)
def test_what_pandas_writes_comes_back(read, rows, separator, decimal, header):
    table = pd.DataFrame([(0.5, "a"), *rows], columns=["column_1", "column_2"])
    content = table.to_csv(sep=separator, decimal=decimal, header=header, index=False)
    assert_frame_equal(read(content), table)


@given(
    st.lists(st.sampled_from(["Müller", "Núñez", "Søren", "Zoë", "O’Neil", "Weiß"]), min_size=1),
    st.sampled_from(["utf-8", "utf-16-le", "utf-16-be", "cp1252"]),
    st.booleans(),
)
def test_text_is_decoded_and_can_be_saved_as_it_was(names, codec, bom):
    content = "id,name\r\n" + "".join(f"{n},Sample {name}\r\n" for n, name in enumerate(names))
    marked = codec.startswith("utf-16") or (bom and codec == "utf-8")
    data = ("\ufeff" * marked + content).encode(codec)
    assert decode(data).content == content
    assert decode(data).encode(content) == data


@pytest.mark.parametrize(
    ("content", "options", "columns"),
    [
        ("x\n1.5\n2\n", {}, {"x": [1.5, 2]}),
        ("x\n1,5\n2,5\n", {"decimal": ","}, {"x": [1.5, 2.5]}),
        ("x,y\n1,5\n2,5\n", {}, {"x": [1, 2], "y": [5, 5]}),
        ("x;y\n1.234E+01;5\n", {}, {"x": [12.34], "y": [5]}),
        ("x;y\n1.234;0,5\n", {}, {"x": [1234], "y": [0.5]}),
        ("x;y\n1,234;5\n", {"decimal": ","}, {"x": [1.234], "y": [5]}),
        ("x,y\n?,1\nNA,\n2,3\n", {}, {"x": [np.nan, np.nan, 2], "y": [1, np.nan, 3]}),
        ("?,a\n1,b\n2,a\n", {}, {"column_1": [np.nan, 1, 2], "column_2": list("aba")}),
        ("a,x\nb,x\n", {}, {"column_1": ["a", "b"], "column_2": ["x", "x"]}),
        (",x\n0,5\n1,6\n", {}, {"column_1": [0, 1], "x": [5, 6]}),
        ("0,1\n2.5,3\n", {"header": True}, {"0": [2.5], "1": [3]}),
        ("doors\n2\n4\n5more\n", {"text": ["doors"]}, {"doors": ["2", "4", "5more"]}),
    ],
)
def test_small_cases(read, content, options, columns):
    assert_frame_equal(read(content, **options), pd.DataFrame(columns))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("x,y\n", "no rows"),
        (b"PK\x03\x04 a workbook", "CSV UTF-8"),
        (bytes(range(256)), "not text"),
        (CLEAN + "1,5,3,bass\n", "Line 5 has 4"),
        (CLEAN + "1,bass\n", "Line 5 has 2"),
        (CLEAN + '1,2,"bass\n', "Line 5 has a quotation mark"),
        (CLEAN + "1.2m,3,bass\n", "line 5 has '1.2m'"),
        (GERMAN + "1.5;3;bass\n", "decimal point"),
        ("x;y\n1,234;5\n", "decimal="),
        ("x\n1,5\n2,5\n", "one number or two"),
        ("0,1,2\n0.5,3,4\n", "header="),
        ("x,x\n1,2\n", "named 'x'"),
        (ARFF + "{0 1}\n", "Sparse"),
        (ARFF + "1,2,'bass\n", "Line 11 has a quotation mark"),
        (ARFF.replace(" REAL", ""), "Line 3 must give"),
        (ARFF + "1,2\n", "Line 11 has 2"),
    ],
)
def test_what_cannot_be_read_for_sure_says_why(read, content, message):
    with pytest.raises(BadTable, match=message):
        read(content)


def test_weights_are_kept_beside_the_table(read):
    assert read(ARFF.replace("12, bass", "12, bass, {5}")).attrs == {"weights": [5, 1, 1]}


def test_in_arff_only_a_question_mark_is_a_missing_label(read):
    labels = read(ARFF + "1,2,NA\n1,2,?\n")["class"]
    assert labels[3] == "NA" and pd.isna(labels[4])


def test_a_label_in_both_unicode_forms_is_one_class(read):
    assert read(CLEAN + "1,2,A\u0308sche\n")["class"].nunique() == 2


@given(
    st.lists(st.text("ab ,%'\"{5}\\é", min_size=1).map(lambda s: f"x{s}x"), min_size=1), st.data()
)
def test_any_label_comes_back_from_arff_in_either_quotes(read, labels, data):
    rows = []
    for label in labels:
        quote = data.draw(st.sampled_from("'\""))
        escaped = label.replace("\\", "\\\\").replace(quote, f"\\{quote}").replace("%", "\\%")
        rows.append(f"1, {quote}{escaped}{quote} % a note")
    table = read("@attribute n real\n@attribute label string\n@data\n" + "\n".join(rows))
    assert list(table["label"]) == labels


def test_a_missing_file_says_where_it_was_looked_for(tmp_path):
    with pytest.raises(BadTable, match=tmp_path.name):
        read_table(tmp_path / "fish.csv")


def test_the_size_limit_counts_unpacked_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MOST_BYTES", 1000)
    (tmp_path / "large.csv.gz").write_bytes(gzip.compress(b"1,2\n" * 1000))
    with pytest.raises(BadTable, match="more than"):
        read_table(tmp_path / "large.csv.gz")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("features1.arff", {"skiprows": 17, "header": None}),
        ("iris.data", {"header": None}),
        ("plrx.txt", {"sep": r"\s+", "header": None}),
        ("vowel_train.csv", {}),
        ("vowel_test.csv", {}),
        ("daily_sports_meanvar.csv.gz", {}),
    ],
)
def test_public_tables_read_as_pandas_does_when_told_how(name, options):
    table, expected = read_table(shared_file(name)), pd.read_csv(shared_file(name), **options)
    assert_frame_equal(table, expected.set_axis(table.columns, axis=1) if options else expected)


def test_importing_the_data_sets_loads_no_network_library():
    code = "import sys, course.data; assert not {'pooch', 'requests'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
