import numpy as np
import pandas as pd

from isopach.report.page import Bullets, Section, Table, write_page
from isopach.report.tables import latex, markdown

MARKUP = "<script>alert(1)</script>{{ 7 * 7 }}"


def test_users_text_stays_text_on_the_page(tmp_path):
    table = pd.DataFrame({MARKUP: [MARKUP]})
    section = Section(MARKUP, MARKUP, Bullets([MARKUP]), Table(table, MARKUP))
    path = tmp_path / "page.html"
    write_page(path, title=MARKUP, lead=MARKUP, synthetic=False, sections=[section], captions={})
    assert "<script" not in path.read_text()
    assert path.read_text().count("&lt;script&gt;alert(1)&lt;/script&gt;{{ 7 * 7 }}") == 10


def test_tables_round_by_column_and_escape_their_markup():
    table = pd.DataFrame({"Method": ["a_b|50%", "c"], "RMSE": [100.534, np.nan]})
    assert markdown(table).splitlines()[2:] == [r"| a_b\|50% | 100.5 |", "| c        |       |"]
    assert r"a\_b\textbar{}50\% & 100.5 \\" in latex(table)
