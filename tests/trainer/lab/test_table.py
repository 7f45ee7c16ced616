import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.lab import files
from hamwise_trainer.lab.numerals import read_number
from hamwise_trainer.lab.table import Layout, read_table

HEADER = "café,total,label\n"
ROWS = "0.5,1200,spam\n0,7,ham\n1.25,30,spam\n0,-4,ham\n"
CLEAN = HEADER + ROWS
NUMBERS = [[0.5, 1200], [0, 7], [1.25, 30], [0, -4]]
SPAM = [True, False, True, False]


@pytest.fixture
def read(tmp_path):
    def read(content, **layout):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, Layout(**layout))

    return read


SAVED = {
    "clean": CLEAN,
    "no header": ROWS,
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "byte order mark": ROWS.encode("utf-8-sig"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "european": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "european, no header": ROWS.replace(",", ";").replace(".", ","),
    "thousands": CLEAN.replace("1200", '"1,200"'),
    "accounting": CLEAN.replace("1200", "$1 200.00").replace("-4", "(4)").replace("0.5", "50%"),
    "spaces": ROWS.replace(",", "  "),
    "padded": CLEAN.replace(",", " , "),
    "separator hint": "sep=|\n" + CLEAN.replace(",", "|"),
    "titles": "My spam table,,\n,,\n" + CLEAN + "\nExported on Monday,,\n",
    "comment": "# made by hand\n" + ROWS,
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "row numbers": "," + HEADER + "".join(f"{at},{line}\n" for at, line in enumerate(ROWS.splitlines())),
    "joined exports": CLEAN.replace("1.25", HEADER + "1.25"),
    "label first": "SPAM,0.5,1200\nHam,0,7\nSpam.,1.25,30\nham,0,-4\n",
    "truth values": CLEAN.replace("spam", "TRUE").replace("ham", "FALSE"),
    "signed labels": ROWS.replace("spam", "+1.0").replace("ham", "-1"),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, name):
    table = read(SAVED[name])
    assert (table.numbers.tolist(), table.spam.tolist(), table.texts) == (NUMBERS, SPAM, [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (HEADER, "no rows"),
        (b"PK\x03\x04\x14\x00\x00", "Save it as CSV"),
        ("1\n0\n1\n", "--separator"),
        (CLEAN.replace("30", "thirty"), r"Row 4 has 'thirty' in column 2 \('total'\)"),
        (ROWS.replace("0.5", "half"), "Row 1 has 'half' in column 1"),
        (CLEAN.replace("30", ""), "Row 4 has nothing in column 2"),
        (CLEAN.replace("30", "NaN"), "Row 4 has 'NaN'"),
        (CLEAN.replace("30", "1e200"), "Row 4 .* a smaller number"),
        (CLEAN.replace(",30", ""), "Row 4 has 2 cells where the other rows have 3"),
        (CLEAN.replace(",30", ",3,0"), "Row 4 has 4 cells"),
        (ROWS + "0.7\n", "Row 5 has 1 cell"),
        (CLEAN.replace("30", '"30'), "Row 4 .* quotation mark"),
        (CLEAN + ROWS + "1,1,spma\n", "Row 10 has 'spma' in column 3"),
        (CLEAN.replace("spam", "b").replace("ham", "a"), "--spam-label"),
        ("a,b\n" + "".join(f"{n}.5,{n}.25\n" for n in range(9)), "--label"),
        ("a;label\n1.200;1\n7;0\n", r"Row 2 has '1\.200' .* --decimal"),
        ('a,label\n"1,200",1\n7,0\n', "Row 2 has '1,200' .* --decimal"),
    ],
)
def test_what_cannot_be_read_is_named(read, content, cause):
    with pytest.raises(HamwiseError, match=cause):
        read(content)


def test_the_user_can_settle_every_doubt(read):
    content = "Kind:size:twin\nphish:1.200:1\nfine:7:0\n"
    for label in ("kind", "1", "first"):
        table = read(content, label=label, spam_label="Phish", separator=":", decimal=",", ignore=["twin"])
        assert (table.numbers.tolist(), table.spam.tolist()) == ([[1200], [7]], [True, False])
    with pytest.raises(HamwiseError, match=r"no column 'sort'.* 1 to 3.*'Kind'"):
        read(content, label="sort", separator=":")


def test_a_named_label_is_not_passed_over_for_a_last_column_of_ones_and_zeros(read):
    with pytest.raises(HamwiseError, match="'phish' and 'fine'"):
        read("label,has_html\nphish,1\nfine,1\nphish,0\nfine,0\n")


@pytest.mark.parametrize("header", ["", "v1\tv2\n"])
def test_text_is_kept_whole_even_with_a_stray_quotation_mark(read, header):
    table = read(header + 'spam\t"Win, now\nham\tLunch?\nspam\tA "prize"\nham\tSee you\n')
    assert table.texts == ['"Win, now', "Lunch?", 'A "prize"', "See you"]
    assert table.spam.tolist() == SPAM


def test_rows_are_numbered_as_a_spreadsheet_shows_them(read):
    table = read('Title\n\ntext,spam\n"two\nlines",1\n\nhello,0\n"a, b",1\nbye,0\n')
    assert (table.rows, table.texts[0]) == ([4, 6, 7, 8], "two\nlines")


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(files, "LARGEST_FILE", 10)
    with pytest.raises(HamwiseError, match="larger than"):
        read(CLEAN)


@given(st.floats(-1e12, 1e12), st.sampled_from([",.2f", ".3f", "e"]))
def test_a_formatted_number_is_read_back_with_either_mark(number, form):
    text = format(number, form)
    swapped = text.translate(str.maketrans(".,", ",."))
    assert read_number(text, ".") == read_number(swapped, ",") == float(text.replace(",", ""))


@given(st.lists(st.text('=+-@＝ \t\r\n"a1'), min_size=2, max_size=4))
def test_no_written_cell_is_a_formula(cells):
    (row,) = csv.reader(io.StringIO(files.as_tsv([cells])), delimiter="\t")
    assert len(row) == len(cells)
    assert not any(cell.startswith(tuple("=+-@＝ \t\r\n")) for cell in row)
