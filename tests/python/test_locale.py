"""Python sets the C library's locale from the environment, which must not change what the library reads or writes."""

import locale
import subprocess

import pytest

import hector


@pytest.fixture
def turkish(tmp_path, monkeypatch):
    """There `I` is not the capital of `i`, the bytes of UTF-8 are letters of their own, and numbers have a comma."""
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", tmp_path / "tr"], check=True)
    monkeypatch.setenv("LOCPATH", str(tmp_path))

    before = locale.setlocale(locale.LC_ALL)
    locale.setlocale(locale.LC_ALL, "tr")
    yield
    locale.setlocale(locale.LC_ALL, before)


def test_words_and_numbers_are_read_as_anywhere(turkish, tmp_path):
    (tmp_path / "d.csv").write_text("DATE,x\nFRI 4 APRIL 2025,0.5\n6 März 2026,168.5\n", encoding="utf-8")
    (tmp_path / "M.XMILE").write_text(
        "<xmile><sim_specs><start>0</start><stop>1</stop><dt>1</dt></sim_specs>"
        '<model><variables><aux name="y"><eqn>2.5 * TIME</eqn></aux></variables></model></xmile>')
    (tmp_path / "d.hm").write_text('SPEC METHOD ADAPTIVE; SPEC STARTDATE "2025-04-04"; SPEC TIMEUNIT day; SPEC STOP 2;'
                                   'DATA X FROM "d.csv";')

    assert list(hector.load(tmp_path / "M.XMILE").run().y) == [0, 2.5]
    # The two dates are 336 days apart.
    assert list(hector.load(tmp_path / "d.hm").run().X) == [0.5, 1, 1.5]


def test_numbers_are_written_with_a_point(turkish):
    with pytest.raises(hector.ModelError, match=r"the vector has no item 2\.5"):
        hector.loads('<InsightMakerModel><root><Setting TimeStart="0" TimeLength="1" TimeStep="1" TimeUnits="Years"/>'
                     '<Variable name="x" id="1" Equation="{1, 2}{2.5}"><mxCell/></Variable></root></InsightMakerModel>',
                     name="m.InsightMaker").run()

    # Of the two loops' scores, 1 and 0.05, the second is 4.8% of their sum.
    model = hector.loads("SPEC STOP 3; STOCK S 1; RATE (S) In S; RATE (S, SINK) Out 0.05 * S;")
    assert "4.8%" in model.loops().html


def test_the_program_keeps_its_locale(turkish):
    hector.loads("PROC A 0.5;").run()
    assert locale.localeconv()["decimal_point"] == ","
