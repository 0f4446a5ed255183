"""A STARTDATE makes times of the dates in data and options, and dates of the times in results."""

import datetime
import random
import re

import pytest


def dated(unit="day", start="2024-02-26", rest="SPEC STOP 14;"):
    return f'SPEC TIMEUNIT {unit}; SPEC STARTDATE "{start}"; {rest}'


def series(hector, data, clauses="", **model):
    hector.write("d.csv", data)
    hector.write("m.hm", dated(**model) + f'DATA Cases FROM "d.csv" {clauses};')
    return [float(row["Cases"]) for row in hector.rows("run", "m.hm")]


@pytest.mark.parametrize("first, last", [
    ("2024-02-26", "2024-03-11"), ("2024/2/26", "2024/3/11"), ("20240226", "20240311"), ("26.02.2024", "11.03.2024"),
    ("2/26/2024", "3/11/2024"), ("26/02/24", "11/03/24"), ("26-Feb-24", "11-Mar-24"),
    ("26. Februar 2024", "11. März 2024"),
    ('"Monday, February 26th, 2024"', '"Monday, March 11th, 2024"'), ("2024-W09", "2024-W11"),
    ("2024-02-26T00:00:00Z", "2024-03-11T00:00:00+01:00"), ("2/26/2024 12:00 AM", "3/11/2024 12:00 AM"),
])
def test_spellings(hector, first, last):
    assert series(hector, f"date,cases\n{first},0\n{last},14\n") == pytest.approx(list(range(15)))


@pytest.mark.parametrize("order, days", [("DMY", 31), ("MDY", 1)])
def test_dates_settles_the_order(hector, order, days):
    values = series(hector, f"date,cases\n01/01/2024,0\n01/02/2024,{days}\n", f"DATES {order}", start="2024-01-01",
                    rest="SPEC STOP 1;")
    assert values == pytest.approx([0, 1])


@pytest.mark.parametrize("model, cells, words", [
    (dated(), ["01/02/2024", "01/03/2024"], ["d.csv:2:1", "DATES DMY or DATES MDY"]),
    (dated(), ["26/02/2024", "03/14/2024"], ["d.csv:3:1", "month first", "day first"]),
    (dated(), ["2024-02-26", "2024-02-30"], ["d.csv:3:1", "not in the calendar"]),
    (dated(), ["2024-02-26", "2024-02-27", "soon"], ["d.csv:4:1", "not a date"]),
    (dated(), ["Feb 26", "Feb 27"], ["without its year"]),
    ("", ["2024-02-26", "2024-02-27"], ["no STARTDATE"]),
    ('SPEC STARTDATE "2024-02-26";', ["0", "1"], ["needs a TIMEUNIT"]),
    (dated(start="01/02/2024"), ["0", "1"], ["day or the month first"]),
])
def test_doubtful_dates_are_refused(hector, model, cells, words):
    hector.write("d.csv", "date,cases\n" + "".join(f"{cell},1\n" for cell in cells))
    said = hector("check", hector.write("m.hm", model + 'DATA Cases FROM "d.csv";'), status=1).stderr
    assert [word for word in words if word not in said] == []


@pytest.mark.parametrize("unit, data", [
    ("month", "month,year,cases\n2,2024,1\n3,2024,2\n"),
    ("month", "Year,Month,cases\n2024,2,1\n2024,3,2\n"),
    ("hour", "date,time,cases\n2024-02-26,08:00,1\n2024-02-27,09:00,2\n"),
])
def test_a_part_of_a_date_is_not_the_time(hector, unit, data):
    hector.write("d.csv", data)
    hector.write("m.hm", dated(unit) + 'DATA Cases FROM "d.csv";')
    assert "split between the columns" in hector("check", "m.hm", status=1).stderr


@pytest.mark.parametrize("unit, specs, expected", [
    ("year", "SPEC STOP 1;", [0, 12]),
    ("year", "SPEC START 2024; SPEC STOP 2025;", [0, 12]),
    ("month", "SPEC STOP 12;", list(range(13))),
])
def test_years_are_dates(hector, unit, specs, expected):
    values = series(hector, "Year,cases\n2024,0\n2025,12\n", unit=unit, start="2024-01-01", rest=specs)
    assert values == pytest.approx(expected)


def test_numbers_of_weeks_are_not_taken_for_days(hector):
    assert series(hector, "Week,cases\n0,0\n2,4\n", unit="week", rest="SPEC STOP 2;") == [0, 2, 4]
    hector.write("m.hm", dated("day") + 'DATA Cases FROM "d.csv";')
    assert "`Week` counts in another unit" in hector("check", "m.hm", status=1).stderr


@pytest.mark.parametrize("unit, start, dates", [
    ("week", "2024-02-26", ["2024-02-26", "2024-03-04", "2024-03-11"]),
    ("month", "2024-01-31", ["2024-01-31", "2024-02-29", "2024-03-31"]),
    ("year", "2023-01-01", ["2023-01-01", "2024-01-01", "2025-01-01"]),
    ("hour", "2024-02-28 23:00", ["2024-02-28 23:00:00", "2024-02-29 00:00:00", "2024-02-29 01:00:00"]),
])
def test_results_and_data_follow_the_calendar(hector, unit, start, dates):
    data = "date,cases\n" + "".join(f"{date},{i * i}\n" for i, date in enumerate(dates))
    assert series(hector, data, unit=unit, start=start, rest="SPEC START 10; SPEC STOP 12;") == [0, 1, 4]
    assert [row["date"] for row in hector.rows("run", "m.hm")] == dates


def test_the_calendar_agrees_with_python(hector):
    draws = random.Random(1)
    start = datetime.date(1890, 1, 1)
    days = sorted(draws.sample(range(1, 80000), 300) + [0, 80000])
    hector.write("d.csv", "date,n\n" + "".join(f"{start + datetime.timedelta(day):%d.%m.%Y},{day}\n" for day in days))
    hector.write("m.hm", dated(start=start, rest='SPEC STOP 80000; SPEC DT 50; DATA N FROM "d.csv";'))

    rows = hector.rows("run", "m.hm")
    assert [row["date"] for row in rows] == [str(start + datetime.timedelta(day)) for day in range(0, 80001, 50)]
    assert [float(row["N"]) for row in rows] == pytest.approx(list(range(0, 80001, 50)))


def test_a_date_stands_for_a_time(hector):
    hector.write("m.hm", dated(rest='SPEC STOP "2024-03-11"; PROPERTY K 1 ~ UNIFORM(1, 2); PROC T TIME;'
                                    'CHECK AT "2024-03-01" T = 4;'))
    hector("test", "m.hm")
    assert hector.rows("run", "m.hm")[-1]["time"] == "14"
    assert hector.rows("run", "m.hm", "--stop", "2024-03-02")[-1]["time"] == "5"
    assert hector.rows("sample", "m.hm", "--runs", 2, "--select", "T", "--at", "2024-03-01")[0]["T"] == "4"


def test_a_chart_shows_dates(hector):
    hector.write("m.hm", dated(rest="SPEC STOP 365; PROC T TIME;"))
    hector("run", "m.hm", "-o", "chart.svg")
    labels = re.findall(r">([^<>]+)</text>", (hector.folder / "chart.svg").read_text())
    assert any("Jul" in label for label in labels)
    assert any("2025" in label for label in labels)


@pytest.mark.parametrize("start", [0, 100])
@pytest.mark.parametrize("target", ["m.hm", "sd.txt", "m.mdl", "m.xmile"])
def test_a_date_is_a_time_in_an_equation(hector, start, target):
    hector.write("m.hm", dated("month", "2019-01-01", f"""SPEC START {start}; SPEC STOP "2019-04-01";
        PROPERTY Begins "2019-02-01";
        PROC Policy STEP(1, "2019-03-01") + 10 * (TIME >= Begins);
        PROC Left [month] "2019-04-01" - TIME;"""))
    if target != "m.hm":
        hector("compile", "m.hm", "-o", target)
    rows = hector.rows("run", target, "--select", "Policy,Left")
    assert [(float(row["Policy"]), float(row["Left"])) for row in rows] == [(0, 3), (10, 2), (11, 1), (11, 0)]


@pytest.mark.parametrize("model, words", [
    ('PROC P STEP(1, "2019-03-01");', "the model has no STARTDATE"),
    (dated() + 'PROC P STEP(1, "2024-02-30");', '"2024-02-30"'),
    (dated() + "PROC P STEP(1, 2024-03-01);", 'write the date in quotes, as "2024-03-01"'),
    (dated() + "PROC P TIME - 2024-03-01;", 'write the date in quotes, as "2024-03-01"'),
    (dated() + "PROC P Mar2024;", "there is no variable")])
def test_a_date_in_an_equation_that_cannot_be_a_time(hector, model, words):
    assert words in hector("check", hector.write("m.hm", model), status=1).stderr
