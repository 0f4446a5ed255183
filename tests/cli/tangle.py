"""Random equations whose values Python works out too, for the tests of compiled code."""

import operator
import random

BINARY = {"+": operator.add, "-": operator.sub, "<": operator.lt, "<=": operator.le, ">": operator.gt,
          ">=": operator.ge, "=": operator.eq, "<>": operator.ne,
          "AND": lambda a, b: a != 0 and b != 0, "OR": lambda a, b: a != 0 or b != 0}


def random_equation(chance, names):
    """Returns an expression over the names whose value stays small, and the same as a function of their values."""
    a, b, c = (chance.choice(names) for _ in range(3))
    k = chance.choice([0, 1, 0.25, -0.7, 3.1])
    sign = chance.choice(list(BINARY))
    return chance.choice([
        (f"({a} {sign} {b}) * 0.4 + {c} / 7", lambda v: BINARY[sign](v[a], v[b]) * 0.4 + v[c] / 7),
        (f"{a} / (1.5 + {b} * {b}) - {k}", lambda v: v[a] / (1.5 + v[b] * v[b]) - k),
        (f"{k} / (2 + ABS({a}))", lambda v: k / (2 + abs(v[a]))),
        (f"MIN({a}, {b}) - MAX({c}, {k}) / 3", lambda v: min(v[a], v[b]) - max(v[c], k) / 3),
        (f"MIN({k}, {a})", lambda v: min(k, v[a])),
        (f"IF({a} > {b}, {c}, {k})", lambda v: v[c] if v[a] > v[b] else k),
        (f"IF({a} < 0.3 AND {b}, {k}, {c})", lambda v: k if v[a] < 0.3 and v[b] != 0 else v[c]),
    ])


class Tangle:
    """Equations that read earlier ones at any distance, so that many more values are live than there are registers."""

    STOCKS = [f"s{i}" for i in range(6)]
    STEPS = 3

    def __init__(self, seed, size):
        chance = random.Random(seed)
        names = [*self.STOCKS, "Start"]
        self.equations = {}
        for i in range(size):
            self.equations[f"v{i}"] = random_equation(chance, names)
            names.append(f"v{i}")
        self.flows = {stock: chance.sample(names, min(size, 40)) for stock in self.STOCKS}

    def members(self):
        return "".join([*(f"STOCK {stock} Start + {i};" for i, stock in enumerate(self.STOCKS)),
                        *(f"PROC {name} {text};" for name, (text, _) in self.equations.items()),
                        *(f"RATE ({stock}) to_{stock} ({' + '.join(terms)}) / 64;"
                          for stock, terms in self.flows.items())])

    def last_stocks(self, start):
        values = {"Start": start} | {stock: start + i for i, stock in enumerate(self.STOCKS)}
        for _ in range(self.STEPS):
            for name, (_, function) in self.equations.items():
                values[name] = function(values)
            values |= {stock: values[stock] + in_order(values[term] for term in terms) / 64
                       for stock, terms in self.flows.items()}
        return [values[stock] for stock in self.STOCKS]


def in_order(addends):
    total = 0.0
    for addend in addends:
        total += addend
    return total


def grouped_sum(addends):
    """As runtime/program/addends.h says."""
    if len(addends) <= 16:
        return in_order(addends)
    return in_order(sum_of_chunk(addends[first:first + 2048]) for first in range(0, len(addends), 2048))


def sum_of_chunk(addends):
    results = [in_order(addends[k::16]) for k in range(16)]
    while len(results) > 1:
        half = len(results) // 2
        results = [a + b for a, b in zip(results, results[half:])]
    return results[0]


CURVES = "TABLE Bent (-1, 2), (0, 0.5), (0.3, 0.25), (1, 1), (4, -1); TABLE Short (0, 1), (1, 0);"
CALLS = ["EXP(-ABS({0}))", "LN(1 + {0} * {0})", "(0.5 + ABS({0})) ^ 0.3", "({0} / 4) ^ 2", "SIN({0})", "Bent({0})",
         "Short({0} - {1})", "SQRT(ABS({0}))", "FLOOR(3 * {0}) / 3", "SAFEDIV({0}, FLOOR({1}))", "STEP({0}, 1)",
         "MIN({0}, {1}) - 0.2", "IF({0} > {1}, {1}, -{0})", "({0} + {1}) / 3", "RAMP(0.01, 1) * {0}"]
# Each gives NaN or an infinity, from some time on or at one time. Some of those are then harmless.
HAZARDS = ["LN(2.5 - TIME)", "1 / (TIME - 2) + {0}", "MIN(1 / (TIME - 1), {0})", "IF(TIME < 9, {0}, LN(-TIME))",
           "EXP(-1 / ABS(TIME - 1))", "IF(SQRT(3 - TIME) > 1, 1, {0})", "MAX({0}, (1 - TIME) ^ 0.5)"]


def calling_members(seed, size, hazards=0):
    """Members that call functions and tables in long chains, and read Start. The model must also have CURVES."""
    chance = random.Random(seed)
    stocks = [f"s{i}" for i in range(8)]
    names = [*stocks, "Start"]
    lines = [f"STOCK {stock} Start + {i} / 8;" for i, stock in enumerate(stocks)]
    hazardous = chance.sample(range(size), hazards)

    for i in range(size):
        call = chance.choice(HAZARDS if i in hazardous else CALLS)
        lines.append(f"PROC v{i} {call.format(chance.choice(names[-20:]), chance.choice(names))};")
        names.append(f"v{i}")

    for i, stock in enumerate(stocks):
        terms = [f"v{k}" for k in range(i, size, len(stocks))] or ["0"]
        lines.append(f"RATE ({stock}) to_{stock} ({' + '.join(terms)}) / {4 * len(terms)} - {stock} / 3;")
    return "\n".join(lines)
