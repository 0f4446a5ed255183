"""Models that are large in one way each, for timing the commands. A layout takes a size and gives files' texts.

The first file is the model. Each has an uncertain global `Gain`, a global `Total`, and a DEFINE `Base` or none.
"""

from collections.abc import Callable, Iterable

Files = dict[str, str]

GAIN = "PROPERTY Gain 0.1 ~ UNIFORM(0.05, 0.15);\n"
TANK = """
CLASS Tank {
    PROPERTY Size 10;
    STOCK Level Size;
    PROC Head Level / Size;
    RATE (Level, Next.Level) Spill Gain * Head;
};
RELATION Next Tank, Tank;
PROC Total GROUPSUM([Tank], Head);
"""


def lines(pieces: Iterable[str]) -> str:
    return "".join(f"{piece}\n" for piece in pieces)


def model(members: str, instances: str, after: str = "") -> Files:
    return {"m.hm": f"MODEL M {{\n{GAIN}{members}}};\nDEFINE Base M {{\nSPEC STOP 20;\n{instances}}};\n{after}"}


def flat(members: str) -> Files:
    return {"m.hm": f"SPEC STOP 20;\n{GAIN}{members}"}


def ring(n: int) -> str:
    return f"T = NEW Tank[{n}] SET Size = 2 + MOD(INDEX, 97); LINK Next T[1 + MOD(INDEX, {n})];\n"


def written_ring(n: int) -> str:
    return lines(f"T{i} = NEW Tank SET Size = {2 + i % 97}; LINK Next T{(i + 1) % n};" for i in range(n))


def written(n: int) -> Files:
    return model(TANK, written_ring(n))


def array(n: int) -> Files:
    return model(TANK, ring(n))


def table(n: int) -> Files:
    rows = lines(f"t{i},{2 + i % 97},t{(i + 1) % n}" for i in range(n))
    return {**model(TANK, 'T = NEW Tank FROM "tanks.csv"\n'), "tanks.csv": "name,Size,Next\n" + rows}


def own_equations(n: int) -> Files:
    affects = lines(f"AFFECT T{i}.Spill Spill * {1 + i / n} + T{i // 2}.Head / 99;" for i in range(n))
    return model(TANK, written_ring(n) + affects)


def classes(n: int) -> Files:
    kinds = lines(f"CLASS C{i} {{ PROPERTY Size 9; STOCK Level Size; RATE (Level, To{i}.Level) Out Gain * Level; }};\n"
                  f"RELATION To{i} C{i}, C{(i + 1) % n};" for i in range(n))
    units = lines(f"U{i} = NEW C{i}[3] SET Size = INDEX + {i % 7}; LINK To{i} U{(i + 1) % n}[INDEX];" for i in range(n))
    return model(kinds + "PROC Total GROUPSUM([C0], Level);\n", units)


def subclasses(n: int, base: Callable[[int], str] = lambda i: "Tank") -> Files:
    kinds = lines(f"CLASS C{i} EXTENDS {base(i)} {{ PROPERTY P{i} {i + 1}; PROC Head Level / (Size + P{i}); }};"
                  for i in range(n))
    return model(TANK + kinds, lines(f"U{i} = NEW C{i} LINK Next U{(i + 1) % n};" for i in range(n)))


def inheritance(n: int) -> Files:
    return subclasses(n, lambda i: f"C{i - 1}" if i else "Tank")


def subclass_stocks(n: int) -> Files:
    kinds = lines(f"CLASS C{i} EXTENDS Tank {{ STOCK S{i} {i + 1}; RATE (S{i}, Level) R{i} Gain * SMOOTH(S{i}, 3); }};"
                  for i in range(n))
    return model(TANK + kinds, lines(f"U{i} = NEW C{i} LINK Next U{(i + 1) % n};" for i in range(n)))


def equation_chain(n: int) -> Files:
    links = lines(f"PROC P{i + 1} 0.999 * P{i} + {i % 5} * Gain;" for i in range(n))
    line = f"CLASS Line {{\nSTOCK P0 1;\n{links}RATE (P0) Back -P{n} / {n};\n}};\n"
    return model(line + "PROC Total GROUPSUM([Line], P0);\n", "L = NEW Line[10]\n")


def instance_chain(n: int) -> Files:
    return model("""
        CLASS Reach { STOCK Level 2; PROC Flow Gain * Level + GROUPSUM(Above, Flow) / 2; RATE (Level) Out -Flow/9; };
        MULTIRELATION Above Reach, Reach;
        PROC Total GROUPSUM([Reach], Flow);
    """, f"T = NEW Reach[{n}] LINK Above T[INDEX - 1] WHEN INDEX > 1;\n")


def hub(n: int) -> Files:
    return model("""
        CLASS Tank { PROPERTY Size 2; STOCK Level Size; PROC Near GROUPMEAN(Peers, Level, 0);
                     RATE (Level, Peers.Level) Share Gain * Near / (1 + COUNT(Peers)); };
        MULTIRELATION Peers Tank, Tank (Peers);
        PROC Total GROUPSUM([Tank], Near);
    """, f"Hub = NEW Tank LINK Peers T;\nT = NEW Tank[{n}] SET Size = INDEX; LINK Peers T[CEIL(INDEX / 2)];\n")


def variants(n: int) -> Files:
    return model(TANK, written_ring(20), after=lines(
        f"DEFINE V{i} EXTENDS Base {{ SET T{i % 20}.Size = {i + 2}; CHECK ALWAYS Total > 0; }};" for i in range(n)))


def scenarios(n: int) -> Files:
    tanks = lines(f"T{i} = NEW Tank LINK Next T{(i + 1) % n}; ACTIVATE S{i}.On; ACTIVATE S{(i * 7 + 1) % n}.Also;"
                  for i in range(n))
    return model(TANK, tanks, after=lines(
        f"SCENARIO S{i} M {{ CONNECTION On Tank {{ PROPERTY K{i} 1.1; AFFECT Spill Spill * K{i}; }};\n"
        f"CONNECTION Also Tank {{ AFFECT Head Head + {i / n}; }}; }};" for i in range(n)))


def scenario_stocks(n: int) -> Files:
    tanks = lines(f"T{i} = NEW Tank LINK Next T{(i + 1) % n}; ACTIVATE S{i}.On; ACTIVATE S{(i + n // 2) % n}.On;"
                  for i in range(n))
    return model(TANK, tanks, after=lines(
        f"SCENARIO S{i} M {{ CONNECTION On Tank {{\n"
        f"STOCK K{i} 1; RATE (K{i}, Level) R{i} Gain * SMOOTH(K{i}, 3); }}; }};"
        for i in range(n)))


def checks(n: int) -> Files:
    return model(TANK, written_ring(n) + lines(
        f"CHECK {f'AT {i % 20}' if i % 2 else 'ALWAYS'} T{i}.Level > 0;" for i in range(n)))


def units(n: int) -> Files:
    return flat("SPEC TIMEUNIT s;\nPROC Total V0;\n" + lines(
        f"UNIT u{i} {{{i + 1} l}}; PROPERTY Tau{i} [min] {9 + i % 7}; STOCK V{i} [{'l' if i % 2 else 'm^3'}] 5;\n"
        f"RATE (V{i}, V{(i + 1) % n}) F{i} [u{i}/h] Gain * V{i} / Tau{i};" for i in range(n)))


def stateful(n: int) -> Files:
    calls = ["SMOOTH3(P{}, 4)", "DELAY1(P{}, 3)", "DELAY(P{}, 2)", "DELAYN(P{}, 9, 4)", "Lag(P{})"]
    return flat("FUNCTION Lag(x) { STOCK S x; RATE (S) R (x - S) / 3; RETURN S; };\nPROC P0 Gain * TIME;\n" +
                lines(f"PROC P{i + 1} {calls[i % 5].format(i // 2)};" for i in range(n)) + f"PROC Total P{n};\n")


def functions(n: int) -> Files:
    return flat("PROC Total P1;\n" + lines(
        f"FUNCTION F{i}(x) {{ LET y = x + {i}; IF (y > 9) {{ y = y / 2; }} RETURN y; }};\n"
        f"TABLE G{i} (0, 0), (1, {i}), (9, 2);\nPROC P{i} F{i}(Gain) * G{i}(TIME);" for i in range(n)))


def flat_file(n: int) -> Files:
    return flat("PROC Total " + " + ".join(f"F{i}" for i in range(n)) + ";\n" + lines(
        f"PROPERTY K{i} {2 + i % 97}; STOCK S{i} K{i}; RATE (S{i}, S{(i + 1) % n}) F{i} Gain * S{i} / K{i};"
        for i in range(n)))


def tangle(n: int) -> Files:
    return flat("PROC Total S0;\n" + lines(
        f"STOCK S{i} 1; PROC A{i} S{(i * 7 + 1) % n} - S{(i * 13 + 5) % n} * S{i // 2};\n"
        f"NONNEGATIVE RATE (S{i}) F{i} Gain * SIN(A{i} + A{(i * 3 + 2) % n});" for i in range(n)))


def drains(n: int) -> Files:
    return flat("NONNEGATIVE STOCK Pool 1000; PROC Total Pool;\n" +
                lines(f"STOCK S{i} 0; RATE (Pool, S{i}) F{i} Gain * {1 + i % 9};" for i in range(n)))


def series(n: int) -> Files:
    head = "time," + ",".join(f"T{i}" for i in range(n)) + "\n"
    rows = lines(f"{t}," + ",".join(str((t + i) % 11) for i in range(n)) for t in range(21))
    tank = TANK.replace("PROC Head", 'DATA Rain FROM "rain.csv"; PROC Head Rain +')
    return model(tank, written_ring(n)) | {"rain.csv": head + rows}


def contacts(n: int) -> Files:
    ages = [f"a{i}" for i in range(8)]
    matrix = lines([",".join(["age", *ages]), *(age + ",0.1" * len(ages) for age in ages)])
    return model("""
        CLASS Town { }; CLASS Age { }; TABLE Contact FROM "contacts.csv";
        CLASS Cell { STOCK Ill 1; RATE (Ill) Catch Gain * GROUPSUM(Home.Cells, Contact(SELF.Group, Group) * Ill); };
        RELATION Home Cell, Town (Cells); RELATION Group Cell, Age;
        PROC Total GROUPSUM([Cell], Ill);
    """, f'Towns = NEW Town[{n}]\nAges = NEW Age FROM "ages.csv"\nT = NEW Cell[Towns, Ages]\n') | {
        "ages.csv": lines(["name", *ages]), "contacts.csv": matrix}


def agents(n: int) -> Files:
    return model("""
        CLASS Person { PROPERTY Size 7; STATE Well TRUE; STATE Sick;
                       TRANSITION (Well, Sick) Catch RATE Gain * (0.1 + COUNT(SELECT(Friends, Sick)));
                       TRANSITION (Sick, Well) Heal TIMEOUT Size; };
        MULTIRELATION Friends Person, Person (Friends);
        PROC Total GROUPSUM([Person], Sick);
    """, f"T = NEW Person[{n}] LINK Friends FROM SCALEFREE(3);\n")


def sized_by_input(n: int) -> Files:
    return model(TANK + f"PROPERTY Many {n} + FLOOR(Gain * 50);\n",
                 "T = NEW Tank[Many] LINK Next T[1 + MOD(INDEX, Many)];\n")


def long_run(n: int) -> Files:
    return model(TANK, f"SPEC DT 20 / {n};\n" + ring(3))


def vensim(equations: Iterable[str]) -> Files:
    clock = ["Gain = 0.1", "INITIAL TIME = 0", "FINAL TIME = 20", "TIME STEP = 1", "SAVEPER = 1"]
    return {"m.mdl": lines(f"{equation} ~~|" for equation in [*equations, *clock])}


def vensim_array(n: int) -> Files:
    return vensim([
        f"tank: (t1-t{n // 4})", "layer: a, b, c, d", "size[tank, layer] = 2 + tank + layer",
        "level[tank, layer] = INTEG(-spill[tank, layer], size[tank, layer])", "depth[tank] = SUM(level[tank, layer!])",
        "spill[tank, layer] = Gain * SMOOTH(depth[tank], 3) / size[tank, layer]", "Total = SUM(depth[tank!])"])


def vensim_scalars(n: int) -> Files:
    return vensim(["Total = level 1", *(f"level {i} = INTEG(spill {(i + 1) % n} - spill {i}, {i})" for i in range(n)),
                   *(f"spill {i} = Gain * level {i}" for i in range(n))])


def xmile(n: int) -> Files:
    parts = lines(f'<stock name="level {i}"><eqn>{i}</eqn><inflow>spill_{(i + 1) % n}</inflow>'
                  f'<outflow>spill_{i}</outflow></stock><flow name="spill {i}"><eqn>Gain * level_{i}</eqn></flow>'
                  for i in range(n))
    return {"m.xmile": f"""<xmile version="1.0"><model><variables>
        <aux name="Gain"><eqn>0.1</eqn></aux><aux name="Total"><eqn>level_1</eqn></aux>{parts}
        </variables></model><sim_specs><start>0</start><stop>20</stop><dt>1</dt></sim_specs></xmile>"""}


# Each with its usual size.
LAYOUTS: dict[Callable[[int], Files], int] = {
    written: 2000, array: 2000, table: 2000, own_equations: 500, classes: 300, subclasses: 300, inheritance: 20,
    equation_chain: 500, instance_chain: 2000, hub: 2000, variants: 100, scenarios: 200, checks: 1000, units: 500,
    stateful: 500, functions: 500, flat_file: 2000, tangle: 1000, drains: 1000, series: 1000, contacts: 100,
    subclass_stocks: 200, scenario_stocks: 200,
    agents: 2000, sized_by_input: 2000, long_run: 10_000, vensim_array: 2000, vensim_scalars: 2000, xmile: 2000,
}
