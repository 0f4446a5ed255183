"""Models that are large in one feature of the language or of an importer. They are made as the layouts are."""

import datetime
import io
import json
from collections.abc import Callable, Mapping

import openpyxl
from layouts import flat, lines, model, vensim

Files = Mapping[str, str | bytes]

FIRST_DAY = datetime.date(1990, 1, 1)
CALENDAR = f'SPEC TIMEUNIT day; SPEC STARTDATE "{FIRST_DAY}";\n'


def day(number: int) -> datetime.date:
    return FIRST_DAY + datetime.timedelta(number)


def workbook(rows: list[list[object]]) -> bytes:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("data")
    for row in rows:
        sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


# ---- Dimensions

def cohorts(n: int) -> Files:
    return flat(f"""DIMENSION Region 1 TO {n // 20}; DIMENSION Age 1 TO 20; DIMENSION Young IN Age 1 TO 19;
        STOCK People[Region, Age] 100 + Age; PROC Crowd[Region] SUM(People[Region, *]) / 2000;
        RATE (People[Region, Young], People[Region, Young + 1]) Ageing[Region, Young] People[Region, Young] / 5;
        RATE (People, SINK) Dying[Region, Age] Gain * Crowd * People * Age / 99;
        PROC Total SUM(People[*, *]);""")


def pieces(n: int) -> Files:
    return flat(f"DIMENSION Item {', '.join(f'e{i}' for i in range(n))};\nSTOCK Level[Item] 1;\n" +
                lines(f"PROC Want[e{i}] Gain * Level[e{(i + 1) % n}] + {i};" for i in range(n)) +
                "RATE (Level) Fill[Item] Want / 99; PROC Total SUM(Level[*]);\n")


def vectors(n: int) -> Files:
    """Every element reads all the others, so its links and its exports must grow with the square."""
    return flat(f"""DIMENSION Buyer 1 TO {n}; STOCK Need[Buyer] 1 + MOD(7 * Buyer, 31);
        PROC Priority[Buyer] RANK(Need[*]); PROC Given[Buyer] ALLOCATE(Need[*], Priority[*], {n});
        RATE (Need, SINK) Met[Buyer] Gain * Given; PROC Total SUM(Need[*]) + MEDIAN(Given[*]);""")


# ---- Composition

QUEUE = "CLASS Queue { PROPERTY Wait 2; PROC Joining 1; STOCK Length 0; RATE (Length) Net Joining - Length / Wait; };\n"


def owners_of_parts(n: int) -> Files:
    return model(QUEUE + """
        CLASS Clinic { PROPERTY Visits 1; PART Desk Queue { AFFECT Joining Gain * SELF.Visits; };
                       PART Doctor Queue { SET Wait = 3; AFFECT Joining SELF.Desk.Length; }; };
        PROC Total GROUPSUM([Queue], Length);
    """, lines(f"C{i} = NEW Clinic SET Visits = {i}; SET Desk.Wait = {2 + i % 5};" for i in range(n)))


def parts_of_one(n: int) -> Files:
    parts = lines(f"PART Q{i + 1} Queue {{ SET Wait = {2 + i % 5}; AFFECT Joining Gain * SELF.Q{i}.Length; }};"
                  for i in range(n))
    return model(f"{QUEUE}CLASS Line {{ PART Q0 Queue;\n{parts}}};\nPROC Total GROUPSUM([Queue], Length);\n",
                 "L = NEW Line[3]\n")


def extensions(n: int) -> Files:
    sectors = lines(f"MODEL S{i} EXTENDS Core {{ PROPERTY P{i} {i}; EXTEND Queue {{ STOCK K{i} P{i};\n"
                    f"RATE (K{i}, Length) R{i} Gain * K{i}; }}; }};" for i in range(n))
    return {"m.hm": f"MODEL Core {{ PROPERTY Gain 0.1; {QUEUE} PROC Total GROUPSUM([Queue], Length); }};\n{sectors}"
                    f"MODEL All EXTENDS {', '.join(f'S{i}' for i in range(n))} {{ }};\n"
                    "DEFINE Base All { SPEC STOP 20; Q = NEW Queue[3] };\n"}


# ---- Data

def sheet_of_instances(n: int) -> Files:
    rows: list[list[object]] = [["name", "Wait", "Length"], *([f"q{i}", 2 + i % 7, i / 3] for i in range(n))]
    return {**model(QUEUE + "PROC Total Gain * GROUPSUM([Queue], Length);\n", 'Q = NEW Queue FROM "q.xlsx"\n'),
            "q.xlsx": workbook(rows)}


def dated_series(n: int) -> Files:
    rows = lines(f"{day(i):%d/%m/%Y},{i % 13}" for i in range(n))
    return {"m.hm": f'{CALENDAR}SPEC STOP "{day(n - 1)}"; PROPERTY Gain 0.1; DATA Rain FROM "rain.csv" DATES DMY;\n'
                    "STOCK Total 0; RATE (Total) Fill Gain * Rain;\n", "rain.csv": "date,Rain\n" + rows}


def long_table(n: int) -> Files:
    rows = lines(f"{day(t)},s{shop},{item},{(t + shop) % 9}"
                 for t in range(21) for shop in range(n // 4) for item in "abcd")
    return {**flat(f"""{CALENDAR}DIMENSION Shop {', '.join(f's{i}' for i in range(n // 4))}; DIMENSION Item a, b, c, d;
        DATA Sold[Shop, Item] FROM "sales.csv"; PROC Total Gain * SUM(Sold[*, *]);"""),
            "sales.csv": "date,Shop,Item,Sold\n" + rows}


# ---- Conveyors and solvers

def conveyors(n: int) -> Files:
    return flat("STOCK B0 9; RATE (B0) In Gain; PROC Total B1;\n" + lines(
        f"STOCK B{i + 1} 5; RATE (B{i}, B{i + 1}) Out{i} CONVEYOR({2 + i % 5});\n"
        f"RATE (B{i}, SINK) Lost{i} LEAK(Gain);" for i in range(n)))


def array_of_conveyors(n: int) -> Files:
    return flat(f"""DIMENSION Ward 1 TO {n}; STOCK Beds[Ward] 20; RATE (Beds) In[Ward] 3 + MOD(Ward, 5);
        RATE (Beds, SINK) Out[Ward] CONVEYOR(MIN(8, 2 + Beds / 9), capacity: 40);
        RATE (Beds, SINK) Lost[Ward] LEAK(share: Gain); PROC Total SUM(Beds[*]);""")


def adaptive(n: int) -> Files:
    return flat(f"""SPEC METHOD ADAPTIVE; DIMENSION I 1 TO {n}; STOCK X[I] 1 + I / {n}; STOCK V[I] 0;
        RATE (X) Move[I] V; RATE (V) Pull[I] 10 * Gain * (1 - X ^ 2) * V - X; PROC Total SUM(X[*]);""")


# ---- Other tools' models

def vensim_conveyor_steps(n: int) -> Files:
    text = vensim(["even((0,1),(1,1))", "Total = DELAY CONVEYOR(10, 4 + SIN(Time), Gain, even, 40, 4)"])["m.mdl"]
    return {"m.mdl": text.replace("FINAL TIME = 20", f"FINAL TIME = {n}")}


def vensim_workbook(n: int) -> Files:
    rows: list[list[object]] = [["year", *range(21)], *([f"r{i}", *range(i, i + 21)] for i in range(n))]
    return {**vensim(["Total = Gain * rain 0",
                      *(f"rain {i} := GET XLS DATA('d.xlsx', 'data', '1', 'B{i + 2}')" for i in range(n))]),
            "d.xlsx": workbook(rows)}


def vensim_macros(n: int) -> Files:
    text = vensim(["Total = x 1", "x 0 = Gain * Time", *(f"x {i + 1} = LAG(x {i // 2}, 3)" for i in range(n))])["m.mdl"]
    return {"m.mdl": ":MACRO: LAG(x, t)\nLAG = INTEG((x - LAG) / t, x) ~~|\n:END OF MACRO:\n" + text}


def stella(variables: str, modules: str = "") -> Files:
    return {"m.stmx": f"""<xmile version="1.0"><sim_specs><start>0</start><stop>20</stop><dt>1</dt></sim_specs>
        <model><variables><aux name="Gain"><eqn>0.1</eqn></aux>{variables}</variables></model>{modules}</xmile>"""}


def stella_modules(n: int) -> Files:
    uses = lines(f'<module name="m{i}"><connect to="m{i}.feed" from="{f"m{i - 1}.level" if i else ".Gain"}"/></module>'
                 for i in range(n))
    modules = lines(f'<model name="m{i}"><variables><aux name="feed" access="input"><eqn>0</eqn></aux>'
                    '<stock name="level" access="output"><eqn>1</eqn><inflow>net</inflow></stock>'
                    f'<flow name="net"><eqn>feed - level / {2 + i % 5}</eqn></flow></variables></model>'
                    for i in range(n))
    return stella('<aux name="Total"><eqn>m1.level</eqn></aux>' + uses, modules)


def stella_conveyors(n: int) -> Files:
    return stella('<aux name="Total"><eqn>b1</eqn></aux><flow name="f0"><eqn>Gain</eqn></flow>' + lines(
        f'<stock name="b{i}"><eqn>5</eqn><inflow>f{i}</inflow><outflow>f{i + 1}</outflow>'
        f'<conveyor><len>{2 + i % 5}</len></conveyor></stock><flow name="f{i + 1}"/>' for i in range(n)))


def insight_maker(n: int) -> Files:
    def variable(name: str, value: str) -> dict[str, object]:
        return {"type": "VARIABLE", "name": name, "behavior": {"value": value}}

    elements = [variable("Gain", "0.1"), variable("Total", "[v1]"), variable("v0", "[Gain] * Years"),
                *(variable(f"v{i + 1}", f"x <- Smooth([v{i // 2}], 3)\nif x > 1 then\nx / 2\nelse\nx\nend if")
                  for i in range(n))]
    links = [("v1", "Total"), ("Gain", "v0"), *((f"v{i // 2}", f"v{i + 1}") for i in range(n))]
    elements += [{"type": "LINK", "from": source, "to": target} for source, target in links]
    return {"m.json": json.dumps({"simulation": {"algorithm": "RK1", "time_length": 20}, "elements": elements})}


# Each with its usual size.
FEATURES: dict[Callable[[int], Files], int] = {
    cohorts: 2000, pieces: 300, vectors: 20, owners_of_parts: 300, parts_of_one: 100, extensions: 50,
    sheet_of_instances: 2000, dated_series: 2000, long_table: 400, conveyors: 50, array_of_conveyors: 100,
    adaptive: 200, vensim_conveyor_steps: 5000, vensim_workbook: 200, vensim_macros: 300, stella_modules: 100,
    stella_conveyors: 200, insight_maker: 200,
}
