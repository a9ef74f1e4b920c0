import pytest

from course.checking.comparisons.numeric_text import NumericText

TABLE = "10 0.25\n20 0.5\n"


@pytest.mark.parametrize("text", [TABLE, "# a, b\n1e1\t.25\t\r\n\n  20.0   0.500 # last"])
def test_spacing_format_and_comments_do_not_count(text):
    assert NumericText().mismatch(text, TABLE) is None


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "no numbers"),
        ("10,0.25\n20,0.5", "line 1 of the file has commas"),
        ("[[10 0.25]\n [20 0.5]]", "brackets"),
        ("percent error\n" + TABLE, "does not start with #"),
        ("10 0.2520 0.5.1", "not one number"),
        ("10 0.25 20 0.5", "of shape (1, 4)"),
        ("10 0.25\n20", "different lengths"),
        ("10 0.25\n20 0.6", "entry [1, 1] is 0.6"),
        (None, "does not have the form"),
    ],
)
def test_says_what_is_wrong_with_a_file(text, problem):
    assert problem in NumericText().mismatch(text, TABLE).problem
