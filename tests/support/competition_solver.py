"""A small solver that follows the competitions' rules: `competition_solver.py STYLE FILE`.

STYLE is the form of its `v` lines, or one way to misbehave.
"""

import re
import signal
import sys
import time
from pathlib import Path


def solve_wcnf(text):
    from pysat.examples.rc2 import RC2
    from pysat.formula import WCNF

    with RC2(formula := WCNF(from_string=text)) as solver:
        model = solver.compute()
        return None if model is None else (solver.cost, set(model), formula.nv)


def solve_opb(text):
    import clingo

    variables, constraints = map(
        int, re.match(r"\* #variable= (\d+) #constraint= (\d+)\n", text).groups()
    )
    rules = [f"{{ x(1..{variables}) }}."]
    for line in re.findall(r"^[^*].*", text, re.MULTILINE):
        terms = "; ".join(f"{int(c)},{v}: x({v})" for c, v in re.findall(r"([-+]\d+) x(\d+)", line))
        least = None if line.startswith("min: ") else re.search(r" >= (-?\d+) ;$", line)[1]
        rules.append(f":- #sum {{ {terms} }} < {least}." if least else f"#minimize {{ {terms} }}.")
        constraints -= bool(least)
    assert constraints == 0
    solver = clingo.Control()
    solver.add("\n".join(rules))
    solver.ground()
    found = None
    with solver.solve(yield_=True) as answers:
        for answer in answers:
            true = {atom.arguments[0].number for atom in answer.symbols(atoms=True)}
            found = sum(answer.cost), true, variables
    return found


def solve(path):
    """The least cost, the true variables and the number of variables. None if there is none."""
    return (solve_opb if path.suffix == ".opb" else solve_wcnf)(path.read_text(encoding="utf-8"))


def output(style, path):
    if not (found := solve(path)):
        return ["s UNKNOWN" if style == "gives-up" else "s UNSATISFIABLE"]
    cost, true, variables = found
    on = [variable in true for variable in range(1, variables + 1)]
    if path.suffix == ".opb" or style == "literals":
        name = "x" if path.suffix == ".opb" else ""
        words = [f"{'' if value else '-'}{name}{n}" for n, value in enumerate(on, 1)]
        values = [f"v {' '.join(words[at : at + 7])}" for at in range(0, variables, 7)]
    else:
        values = ["v " + "".join("1" if value or style == "all-true" else "0" for value in on)]
    status = "SATISFIABLE" if style in ("patient", "gives-up", "modest") else "OPTIMUM FOUND"
    cost -= style == "boasts"
    return ["c a comment", f"o {cost}", f"s {status}", *(values if style != "silent" else ())]


if __name__ == "__main__":
    style, name = sys.argv[1:]
    text = "\n".join(output(style, Path(name)))
    if style == "patient":
        signal.signal(signal.SIGTERM, lambda *_: (print(text), sys.exit(10)))
        print("c waiting", flush=True)
        time.sleep(600)
    print("c ERROR: cannot parse" if style == "crashes" else text)
