import pytest
from hypothesis import given
from hypothesis import strategies as st

from nndgui.model.numbers import fraction, num, parse_number, typed


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *((text, 0.02) for text in ("0.02", "0,02", "2e-2", "2E−2", " ,02 ", "+0.020", "0,020", "1/50", "2×10⁻²")),
        *((text, -1234.5) for text in ("−1234,5", "-1,234.5", "–1.234,5", "- 1 234,5", "-1'234.5", "-1\u202f234,5")),
        ("1.000", 1),
        ("1,000,000", 1e6),
    ],
)
def test_numbers_as_people_type_them(text, value):
    assert parse_number(text) == pytest.approx(value)


@pytest.mark.parametrize(
    "text", ["", "abc", "nan", "inf", "1e999", "1,2,3", "1.2.3", "1 2", "1_0", "1/0", "--1", "0x10"]
)
def test_nonsense_is_refused(text):
    with pytest.raises(ValueError):
        parse_number(text)


def test_what_could_be_two_numbers_names_both():
    with pytest.raises(ValueError, match=r"1\.25 or 1250"):
        parse_number("1,250")
    with pytest.raises(ValueError, match="1 or 1000"):
        parse_number("1.000", whole=True)


@given(st.floats(-1e9, 1e9))
def test_what_is_shown_reads_back(value):
    assert parse_number(typed(value)) == pytest.approx(value, rel=1e-5)


def test_reading_forms():
    assert [num(value) for value in (-0.0, -1e-17, 0.12345, -2.5, 12345.6, 1.5e-7, 1e9)] == [
        "0",
        "0",
        "0.1235",
        "−2.5",
        "12346",
        "1.5×10⁻⁷",
        "10⁹",
    ]
    assert [fraction(value) for value in (-2 / 3, 0.123, 2)] == ["−0.6667 = −2/3", "0.123", "2"]
