import gzip
import io
import os
import sys
import zipfile
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from var_widget import RashomonSet
from var_widget.sources import delimited, files, sheet
from var_widget.sources.files import read_table

TABLE = pd.DataFrame({"name": ["forêt", "b"], "acc": [0.691, 0.7], "rows": [12500, 3]})
PLAIN = "name,acc,rows\nforêt,0.691,12500\nb,0.7,3\n"


def read(text, **keywords):
    return read_table(text.encode() if isinstance(text, str) else text, "m.csv", **keywords)


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


ROWS = [list(TABLE), *TABLE.to_numpy().tolist()]
SAVED = {
    "plain": PLAIN,
    "tabs": PLAIN.replace(",", "\t"),
    "windows": PLAIN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": PLAIN.replace("\n", "\r"),
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.encode("utf-16"),
    "decimal commas": "name;acc;rows\nforêt;0,691;12.500\nb;0,7;3\n",
    "declared": "sep=;\nname;acc;rows\nforêt;0,691;12 500\nb;0,7;3\n",
    "thousands": 'name, acc, rows\nforêt, 0.691, "12,500"\nb, 0.7, 3\n',
    "percent": "name;acc;rows\nforêt;69,1 %;12500\nb;70%;3\n",
    "title": "Results, run 3\nSeed,42\n\n" + PLAIN,
    "padded title": ",Results,,\n,,,\n,name,acc,rows\n,forêt,0.691,12500\n,,,\n\n,b,0.7,3\n",
    "comments": "# a, b, c, d\n" + PLAIN + "# end\n",
    "trailing separator": "name,acc,rows\nforêt,0.691,12500,\nb,0.7,3,\n",
    "header again": PLAIN.replace("b,", "name,acc,rows\nb,"),
    "units": PLAIN.replace("rows\n", "rows\n,share,count\n"),
    "dashes": PLAIN.replace("rows\n", "rows\n,-,-\n"),
    "total": PLAIN + "Mean,0.6955,6251.5\nSaved on Monday\n",
    "excel": workbook(about=[["Read me"]], data=[["Results"], [], *ROWS]),
    "excel text": workbook(data=[ROWS[0], ["forêt", "69.1%", 12500.0], ROWS[2]]),
    "gzip": gzip.compress(PLAIN.encode()),
    "groups above": "Run,Scores,\n" + PLAIN,
    "details above": "Exported by,Ann,today\n" + PLAIN,
    "utf-16 under a title": ("Résumé\n\n" + PLAIN).encode("utf-16"),
    "utf-32": PLAIN.encode("utf-32"),
    "bars": PLAIN.replace(",", "|"),
    "parquet": TABLE.to_parquet(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(how):
    assert RashomonSet(read(SAVED[how])).metrics().to_dict("list") == TABLE.to_dict("list")


@pytest.mark.parametrize(
    ("how", "told"), [("total", "Mean"), ("units", "share"), ("excel", "'data'"), ("windows", "windows-1252")]
)
def test_what_was_left_out_or_chosen_is_told(how, told):
    assert told in " ".join(RashomonSet(read(SAVED[how])).notes)


@pytest.mark.parametrize("seed", range(12))
def test_random_tables_come_back_exactly(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        rng.normal(size=(30, 3)) * 10.0 ** rng.integers(-12, 12, 3), columns=["a;b", "c,d", "名"]
    )
    table = table.mask(rng.random(table.shape) < 0.2)
    table["text"] = rng.choice(['say "x"', "a,b", "c;d", "two\nlines", "=1+1", "None"], 30)
    text = table.to_csv(
        index=False, sep=",;\t"[seed % 3], decimal=".,"[seed % 2], na_rep=["", "NA", "#N/A", "-"][seed % 4]
    )
    pd.testing.assert_frame_equal(read(text), table, check_exact=True)


def test_cells_keep_their_meaning():
    table = read("id,on,took,gap,best\n007,TRUE,0 days 00:01:00.5,(1.5),inf\n010,false,0:00:02,−2,1e-3\n")
    assert table.to_numpy().tolist() == [["007", True, 60.5, -1.5, np.inf], ["010", False, 2, -2, 0.001]]
    assert read("acc\n0.5\n0.25\n")["acc"].tolist() == [0.5, 0.25]
    assert read("a,b\n1.234,1\n2.500,2\n")["a"].tolist() == [1.234, 2.5]
    assert read("name,acc\nm1,NA\nm2,0.5\n")["name"].tolist() == ["m1", "m2"]


def test_a_number_in_a_workbook_is_not_regrouped_by_decimal_commas_beside_it():
    assert read(workbook(data=[["a", "b"], [1.234, "0,5"]])).to_numpy().tolist() == [[1.234, 0.5]]


NUMBERS = "".join(f"{i},0.{i}\n" for i in range(1, 7))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a;b\n1;2\n\n3;1,234\n", "Line 4 has '1,234' in column 'b'.*thousands"),
        ("a;b\n1;1.234\n", "Line 2 has '1.234'.*thousands"),
        ("a;b\n1;0,5\n2;0,25\n3;0.5\n", "Line 4 has '0.5'.*one mark"),
        ("a,b\n1,50%\n2,60\n", "Line 3 has '60'.*percentages"),
        ("a,b\n" + NUMBERS + "7,0.7x\n", "Line 8 has '0.7x' in column 'b'.*empty the cell"),
        ("a,b\n" + NUMBERS + "7,0,7\n", "Line 8 has 3 cells.*has 2"),
        ("a,b,c\n1,2,3\n4,5,6\n7,8", "Line 4 has 2 cells"),
        ('a,b\n1,x\n2,"y\n3,z\n', "Line 3 has a quote"),
        (NUMBERS, "above '1, 0.1'.*Add a header"),
        ("rf,,0.5\nsvm,0.7,0.6\nknn,0.8,0.4\n", "above 'rf, 0.5'.*Add a header"),
        ("rf,NA,NA\nsvm,0.7,0.6\nknn,0.8,0.4\n", "above 'rf, NA, NA'.*Add a header"),
        ('a,b\n1,"x\n2,y\n3,"z\n', "Line 2 has a quote"),
        ("name,b\nfirst,failed\n" + NUMBERS.replace(",", "th,"), "Line 2 has 'failed'"),
        ("a,b\n", "no rows"),
        ("", "empty"),
        ('[{"a": 1, "b": 2}]', "JSON"),
        (bytes(range(256)) * 4, "not text"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), r"old \.xls"),
        (SAVED["excel"][:900], "damaged"),
        (SAVED["parquet"][:-30], "damaged"),
        (workbook(data=[["a", "b"], [1, "1,234"]]), "sheet 'data'.*Row 2 has '1,234'"),
    ],
    ids=range(21),
)
def test_a_bad_file_names_its_cause(content, message):
    with pytest.raises(ValueError, match=f"Cannot read m.csv.*{message}"):
        read(content)


def corrupted(content, rng):
    broken = np.frombuffer(content.encode() if isinstance(content, str) else content, np.uint8).copy()
    broken[rng.integers(len(broken), size=3)] = rng.choice(list(b'\0\n",;9%#\x81\xff'), 3)
    return broken.tobytes()


def failure(content, raw=None):
    """The message for a file, if it is refused. An error that the reader did not mean is raised."""
    try:
        read(content, raw=raw)
    except ValueError as error:
        if not str(error).startswith("Cannot read m.csv. "):
            raise
        return str(error)
    return None


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("how", SAVED)
def test_a_corrupted_file_is_read_or_refused_but_never_crashes(how):
    rng = np.random.default_rng(0)
    assert any([failure(corrupted(SAVED[how], rng), raw) for raw in [None, sheet.RawData("acc")] * 8])  # noqa: C419


@pytest.mark.parametrize("how", ["plain", "excel"])
@pytest.mark.parametrize("fault", [ValueError, IndexError])
def test_a_fault_of_the_reader_is_not_blamed_on_the_file(how, fault, monkeypatch):
    monkeypatch.setattr(sheet, "_without_end", Mock(side_effect=fault("a fault")))
    with pytest.raises(fault, match=r"^a fault$"):
        failure(SAVED[how])


def test_small_files_that_expand_hugely_are_refused(monkeypatch):
    with pytest.raises(ValueError, match="16,384 columns"):
        read(workbook(data=[["a", "b"], {"XFD": 1}]))
    zeros, saved = pa.table({"a": pa.nulls(10_000_000, pa.int8())}), io.BytesIO()
    with parquet.ParquetWriter(saved, zeros.schema) as writer:
        for _ in range(21):
            writer.write_table(zeros)
    with pytest.raises(ValueError, match="210,000,000 rows"):
        read(saved.getvalue())
    monkeypatch.setattr(files, "MAX_EXCEL_BYTES", 1_000_000)
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(3_000_000))
    with pytest.raises(ValueError, match="expands to at least 3 MB"):
        read(saved.getvalue())


@pytest.mark.parametrize(
    "encoding", [{}, {"use_dictionary": False, "column_encoding": {"t": "DELTA_BYTE_ARRAY"}}]
)
def test_a_repeated_text_counts_in_full_towards_the_limit(encoding, monkeypatch):
    parquet.write_table(
        pa.table({"a": range(300), "t": ["x" * 10_000] * 300}), saved := io.BytesIO(), **encoding
    )
    assert read(saved.getvalue()).shape == (300, 2)
    monkeypatch.setattr(files, "MAX_BYTES", 1_000_000)
    with pytest.raises(ValueError, match="expands to at least"):
        read(saved.getvalue())


def test_utf_8_is_never_taken_for_another_encoding():
    for name in ("é", "−", "模型", "Müller ™", "дерево"):
        assert read(f"name,acc\n{name},1\n")["name"].tolist() == [name]


def outcome(text):
    try:
        table = read(text)
    except ValueError as error:
        return str(error)
    return table.to_csv(), [each.kind for each in table.dtypes], table.attrs


@pytest.mark.parametrize("start", ["7", "0.125", "0.123456789", "", "word"])
def test_parsing_numbers_at_once_gives_what_reading_them_as_text_does(monkeypatch, start):
    cells = ["3", "2.5", "", " 4 ", '"5"', '""', "NA", "nan", "-inf", "5%", '"1,5"', "007", "+2", "9" * 20]
    lines = [f"1,{cell},{cell},0.25" for cell in cells]
    lines += ["Total,1,2,3", "id,a,,b", ",,,", "# done", "1,2", "made by a script,,,"]
    texts = [
        "id,a,,b\n" + f"1,{start},{start},0.25\n" * (sheet.HEAD_ROWS + 5) + f"{line}\n" for line in lines
    ]
    at_once = list(map(outcome, texts))
    monkeypatch.setattr(delimited, "_likely_type", lambda *_: pa.large_string())
    assert list(map(outcome, texts)) == at_once


@pytest.mark.parametrize(
    "labels",
    [
        ["mean", "median"] * 6,
        ["knn", "zero", "mean", "median"],
        ["0", "-1", "mean"],
        ["forest", "boosted", "Average"],
        ["128 256", "64 128", "64"],
        ["1.1", "1.10", "2.0"],
        ["02139", "10001", "94110"],
        ["(128,256)", "(64,128)"],
        ["12345678901234567890", "12345678901234567891"],
    ],
    ids=lambda labels: labels[-2],
)
@pytest.mark.parametrize("copies", [1, 150])
def test_labels_keep_their_rows_and_their_spelling(labels, copies):
    labels = labels * copies
    table = pd.DataFrame({"setting": labels, "acc": np.random.default_rng(1).random(len(labels))})
    table.to_excel(excel := io.BytesIO(), index=False)
    for content in (table.to_csv(index=False), table.to_csv(index=False, quoting=2), excel.getvalue()):
        assert RashomonSet(read(content)).column("setting").tolist() == labels


def test_numbers_are_regrouped_only_where_the_file_shows_how():
    assert read("n,acc\n12 500,0.5\n3 000,0.6\n")["n"].tolist() == [12500, 3000]
    assert "may be two numbers" in read("n,acc\n128 256,0.5\n").attrs["reading_notes"][0]
    assert read("hidden;acc\n128 256;0,5\n")["hidden"].tolist() == ["128 256"]
    assert read('param_sizes,acc\n"128,256",0.5\n')["param_sizes"].tolist() == ["128,256"]
    assert read("rmse,n\n1.1,1\n1.10,2\n")["rmse"].tolist() == [1.1, 1.1]
    assert read("cost,n\n$3,1\n-$2.50,2\n4 €,3\n")["cost"].tolist() == [3, -2.5, 4]


@pytest.mark.parametrize("first", [[1, 2, 3, 4], ["a", "b", "c", "d"]])
def test_rows_of_statistics_are_not_models(first):
    table = pd.DataFrame({"acc": [0.71, 0.78, 0.74, 0.9], "size": [3, 9, 4, 5]}, pd.Index(first, name="run"))
    both = pd.concat([table, table.agg(["mean", "max", "std"]).round(3).rename(str.title)]).rename_axis("run")
    both.to_excel(excel := io.BytesIO())
    for content in (both.to_csv(), both.to_csv(sep=";", decimal=","), excel.getvalue()):
        assert read(content).to_dict("list") == table.reset_index().to_dict("list")
        assert sum("Left out" in note for note in read(content).attrs["reading_notes"]) == 3


@pytest.mark.parametrize("block", range(64, 80))
def test_a_cell_of_several_lines_may_span_two_blocks(block, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", block)
    table = pd.DataFrame({"acc": range(30), "note": ["one\n7,like a row\nthe end", "plain"] * 15})
    assert read(table.to_csv(index=False)).to_dict("list") == table.to_dict("list")


def test_a_single_cell_of_two_lines_is_whole_wherever_a_block_ends(monkeypatch):
    table = pd.DataFrame({"acc": range(30), "note": ["plain"] * 12 + ["one\n7,like a row"] + ["plain"] * 17})
    for block in range(100, 135):
        monkeypatch.setattr(delimited, "BLOCK_BYTES", block)
        assert read(table.to_csv(index=False)).to_dict("list") == table.to_dict("list")


def test_failed_runs_at_either_end_are_models():
    table = read("name,acc,f1\nfirst try,NA,\nmy second try,0.5,0.4\nmy last try,,\n")
    assert table["name"].tolist() == ["first try", "my second try", "my last try"]


@pytest.mark.parametrize(
    "text", ["x,y\n1,y\n2,n\n3,y\n4,y\n", "x,y\na,y\nb,n\nc,y\nd,y\n", "x,y\nnone,\n2,1\n3,0\n4,1\n"]
)
def test_a_label_may_be_the_targets_name_and_the_first_row_may_hold_no_number(text):
    assert read(text, raw=sheet.RawData("y")).shape == (4, 2)


def test_a_column_of_words_for_nothing_is_text():
    assert read("kind,acc\nNA,1\nNone,2\n")["kind"].tolist() == ["NA", "None"]
    assert len(read("imputer,size\nknn,3\nzero,3\nmean,3\n")) == 3


def test_a_header_may_start_with_a_hash():
    for above in ("", "Results\n", "# made by a script\n"):
        assert read(above + "# leaves,acc\n3,0.5\n").to_dict("list") == {"# leaves": [3], "acc": [0.5]}


def test_two_rows_of_names_are_joined():
    names = pd.MultiIndex.from_product([["Train", "Test"], ["acc", "f1"]])
    table = pd.DataFrame(np.arange(8).reshape(2, 4) / 8, pd.Index(["a", "b"], name="model"), names)
    table.to_excel(excel := io.BytesIO())
    rows = table.to_csv(header=False)
    typed = [",Train,,Test,\nmodel,acc,f1,acc,f1\n" + rows, "model,Train,,Test,\n,acc,f1,acc,f1\n" + rows]
    expected = table.set_axis(names.map("_".join), axis=1).reset_index().to_dict("list")
    for content in (table.to_csv(), excel.getvalue(), *typed):
        assert read(content).to_dict("list") == expected
    for header in (",Train,Test\nmodel,acc,acc\n", "model,Train,Test\n,acc,acc\n"):
        assert list(read(header + "a,0.1,0.2\n")) == ["model", "Train_acc", "Test_acc"]


def test_a_workbook_keeps_merged_mixed_and_padded_cells():
    table = pd.DataFrame({"kind": list("aabb"), "depth": [1, 2, 1, 2], "features": ["sqrt", 0.5, "log2", 3]})
    table.assign(zip=2139).set_index(["kind", "depth"]).to_excel(excel := io.BytesIO())
    book = openpyxl.load_workbook(excel)
    assert book.active.merged_cells.ranges
    for cell in book.active["D"]:
        cell.number_format = "00000"
    book.save(excel := io.BytesIO())
    expected = table.astype({"features": str}).assign(zip="02139")
    assert RashomonSet(read(excel.getvalue())).metrics().to_dict("list") == expected.to_dict("list")
    assert read(workbook(data=[["a", "b"], [1.234, 1], ["0,5", 2]]))["a"].tolist() == [1.234, 0.5]


def test_a_cover_sheet_is_not_taken_for_the_table():
    content = workbook(Cover=[["Item", "Value"], ["Version", 3]], Runs=ROWS)
    with pytest.raises(ValueError, match=r"sheet 'Cover', 'Runs'\. Name one with sheet="):
        read(content)
    assert read(content, sheet="runs").to_dict("list") == TABLE.to_dict("list")
    with pytest.raises(ValueError, match="Did you mean 'Runs'"):
        read(content, sheet="Run")
    with pytest.raises(ValueError, match="has no sheets"):
        read(PLAIN, sheet="Runs")


@pytest.mark.parametrize(
    "layout", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y", "%m/%d/%y %H:%M"]
)
def test_dates_among_observations_are_dates(layout):
    dates = pd.to_datetime(["2024-02-01", "2024-01-31", None, "2023-12-05"])
    text = pd.DataFrame({"day": dates.strftime(layout), "y": 1}).to_csv(index=False)
    assert read(text, raw=sheet.RawData("y"))["day"].tolist() == dates.tolist()


def test_an_unclear_feature_is_refused_unless_it_is_excluded():
    text = "day,y\n01/01/2024,0\n01/02/2024,1\n"
    assert "'0.7x'" in failure("a,y\n" + NUMBERS + "7,0.7x\n", sheet.RawData("a"))
    assert "Line 3 has '01/02/2024'" in failure(text, sheet.RawData("y"))
    assert read(text, raw=sheet.RawData("y", excluded=("DAY",)))["day"].tolist()[1] == "01/02/2024"


@pytest.mark.parametrize("form", ["ascii", "utf-8", "utf-16", "gzip", "parquet", "xlsx"])
def test_a_path_gives_the_same_table_as_an_upload(tmp_path, form):
    table, excel = TABLE.replace("forêt", "forest") if form == "ascii" else TABLE, io.BytesIO()
    table.to_excel(excel, index=False)
    binary = {"gzip": gzip.compress(PLAIN.encode()), "parquet": table.to_parquet(), "xlsx": excel.getvalue()}
    (tmp_path / "m").write_bytes(binary.get(form) or table.to_csv(index=False).encode(form))
    assert files.read_path(tmp_path / "m").to_dict("list") == table.to_dict("list")


@pytest.mark.skipif(sys.platform == "win32", reason="It has no /dev/fd.")
def test_a_pipe_can_be_read():
    out, into = os.pipe()
    with open(into, "w", encoding="utf-8") as writer:
        writer.write(PLAIN)
    with open(out):
        assert files.read_path(Path(f"/dev/fd/{out}")).to_dict("list") == TABLE.to_dict("list")
