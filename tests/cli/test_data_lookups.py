"""A DATA is read at other times than TIME, as a TABLE is."""

import pytest

RAIN = "time,A,B\n0,10,1\n1,20,2\n2,40,4\n"
MODELS = {
    "plain": 'SPEC STOP 4; DATA Rain FROM "rain.csv" COLUMN "A"; PROC Y Rain(MOD(TIME, 3));',
    "above": 'SPEC STOP 4; PROC Y LOOKUPSTEP(Rain, MOD(TIME, 3) + 0.5); DATA Rain FROM "rain.csv" COLUMN "A";',
    "shaped": """SPEC STOP 4; DIMENSION Zone A, B; DATA Rain[Zone] FROM "rain.csv";
        PROC Each[Zone] Rain(MOD(TIME, 3)); PROC Y 10 * Each[B];""",
    "chosen": """SPEC STOP 4; DIMENSION Zone A, B; DATA Rain[Zone] FROM "rain.csv";
        PROC Y LOOKUP(Rain[1 + (TIME > 2)], MOD(TIME, 3)) * IF(TIME > 2, 10, 1);""",
    "instances": """MODEL M {
            CLASS Town { DATA Rain FROM "rain.csv"; };
            PROC Y GROUPSUM([Town], Rain(MOD(TIME, 3))) * 10 / 11;
        };
        DEFINE D M { SPEC STOP 4; A = NEW Town B = NEW Town };""",
    "again": """MODEL M { DATA Rain FROM "rain.csv" COLUMN "B"; PROC Y Rain(MOD(TIME, 3)); };
        DEFINE D M { SPEC STOP 4; DATA Rain FROM "rain.csv" COLUMN "A"; };""",
    "scenario": """MODEL M { PROC Y 0; PROC Z 0; };
        SCENARIO Wet M { DATA Rain FROM "rain.csv" COLUMN "A"; AFFECT Z Rain(0); };
        DEFINE D M { SPEC STOP 4; ACTIVATE Wet; AFFECT Y Rain(MOD(TIME, 3)); };""",
    "units": """SPEC TIMEUNIT day; SPEC STOP 4; DATA Rain [cm] FROM "rain.csv" COLUMN "A";
        PROC Hours [h] MOD(TIME, 3); PROC Depth [mm] Rain(Hours); PROC Y Depth / {10 mm};""",
    "property": """SPEC STOP 4; DATA Rain FROM "rain.csv" COLUMN "A"; PROPERTY First Rain(0);
        PROC Y First * 2^MOD(TIME, 3);""",
}


@pytest.mark.parametrize("target", ["m.hm", "sd.txt", "m.mdl", "m.xmile"])
@pytest.mark.parametrize("model", MODELS)
def test_a_season_is_repeated(hector, model, target):
    hector.write("rain.csv", RAIN)
    hector.write("m.hm", MODELS[model])
    if target != "m.hm":
        hector("compile", "m.hm", "-o", target)
    rows = hector.rows("run", target, "--select", "Y")
    assert [float(row["Y"]) for row in rows] == pytest.approx([10, 20, 40, 10, 20])


@pytest.mark.parametrize("equation, warns", [("Rain(MOD(TIME, 3))", False), ("Rain - Rain(TIME - 1)", True)])
def test_only_data_that_is_read_at_time_must_cover_the_run(hector, equation, warns):
    hector.write("rain.csv", RAIN)
    model = hector.write("m.hm", f'SPEC STOP 4; DATA Rain FROM "rain.csv" COLUMN "A"; PROC Y {equation};')
    assert ("as in Rain(MOD(TIME, 12))" in hector("check", model).stderr) == warns


def test_a_function_comes_before_data_of_its_name(hector):
    hector.write("rain.csv", RAIN)
    model = hector.write("m.hm", 'SPEC STOP 0; DATA Exp FROM "rain.csv" COLUMN "A"; PROC Y Exp(0) + LOOKUP(Exp, 1);')
    assert hector.rows("run", model)[0]["Y"] == "21"


@pytest.mark.parametrize("rest, words", [
    ("PROC Y Rain(1, 2);", "takes a time and nothing else"),
    ("PROC Y Rain({2 kg});", "the units clash"),
    ("PROC Y [kg] Rain(1);", "the units clash"),
    ('}; CLASS Port EXTENDS Town { DATA Rain [mm] FROM "rain.csv" COLUMN "A"; PROC Y Rain(1);', "in another unit")])
def test_what_cannot_be_read(hector, rest, words):
    hector.write("rain.csv", RAIN)
    model = f"""MODEL M {{ CLASS Town {{ DATA Rain [cm] FROM "rain.csv" COLUMN "A"; {rest} }}; }};
        DEFINE D M {{ SPEC TIMEUNIT day; SPEC STOP 2; A = NEW Town }};"""
    assert words in hector("check", hector.write("m.hm", model), status=1).stderr


def test_explain_lists_a_lookup_among_the_uses(hector):
    hector.write("rain.csv", RAIN)
    model = hector.write("m.hm", MODELS["plain"])
    assert "Used by\n  Y  10\n" in hector("explain", model, "Rain").stdout
