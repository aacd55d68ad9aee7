"""Writes references.txt with mpmath at 60 digits: a name, its operands, and the result as the sum of two doubles.

Usage: references.py [POINTS_PER_RANGE [FILE]]
"""
import random
import sys
from pathlib import Path

import mpmath as m

m.mp.dps = 60
rng = random.Random(1)


def even(low, high):
    return lambda: rng.uniform(low, high)


def decades(low, high, sign=1):
    return lambda: sign * 10 ** rng.uniform(low, high)


small, unit, near_one = decades(-20, 0), even(-1, 1), lambda: 1 - 10 ** rng.uniform(-15, 0)
angles = [small, even(-7, 7), decades(0, 9)]
gammas = [small, even(0, 3), even(3, 12), decades(1, 15)]
FUNCTIONS = {
    "expm1": (m.expm1, [small, even(-2, 2), even(-40, 700)]),
    "log2": (lambda x: m.log(x, 2), [even(0.5, 2), decades(-300, 300)]),
    "log10": (m.log10, [even(0.5, 2), decades(-300, 300)]),
    "cbrt": (m.cbrt, [even(0, 9), decades(-300, 300)]),
    "sin": (m.sin, angles), "cos": (m.cos, angles), "tan": (m.tan, angles),
    "asin": (m.asin, [small, unit, near_one]), "acos": (m.acos, [small, unit, near_one]),
    "atan": (m.atan, [small, even(-3, 3), decades(0, 20)]),
    "sinh": (m.sinh, [small, even(-3, 3), even(3, 710)]), "cosh": (m.cosh, [small, even(-3, 3), even(3, 710)]),
    "tanh": (m.tanh, [small, even(-3, 3), even(3, 30)]),
    "asinh": (m.asinh, [small, even(-3, 3), decades(0, 300)]), "acosh": (m.acosh, [even(1, 1.001), even(1, 4), decades(0, 300)]),
    "atanh": (m.atanh, [small, unit, near_one]),
    "logit": (lambda p: m.log(p / (1 - p)), [small, even(0, 1), near_one]),
    "inv_logit": (lambda x: 1 / (1 + m.exp(-x)), [even(-5, 5), even(-700, 40)]),
    "log1p_exp": (lambda x: m.log1p(m.exp(x)), [even(-5, 5), even(-700, 700)]),
    "log_inv_logit": (lambda x: -m.log1p(m.exp(-x)), [even(-5, 5), even(-700, 700)]),
    "log1m_exp": (lambda x: m.log1p(-m.exp(x)), [decades(-20, 0, -1), even(-3, 0), even(-700, 0)]),
    "erf": (m.erf, [small, even(-2, 2), even(2, 6)]), "erfc": (m.erfc, [even(-3, 3), even(3, 26)]),
    "Phi": (m.ncdf, [even(-4, 4), even(-37, 9)]),
    "log_Phi": (lambda x: m.log1p(-m.ncdf(-x)) if x > 0 else m.log(m.ncdf(x)), [even(-4, 4), even(-1000, 0), even(0, 37)]),
    "lgamma": (m.loggamma, gammas), "lgamma-": (lambda x: m.loggamma(x).real, [even(-10, 0), even(-1000, 0)]),
    "digamma": (m.digamma, gammas), "digamma-": (m.digamma, [even(-10, 0), even(-1000, 0)]),
    "tgamma": (m.gamma, [even(-10, 10), even(10, 170)]),
    "pow": (m.power, [(even(0, 4), even(-3, 3)), (decades(-10, 10), even(-25, 25))]),
    "hypot": (m.hypot, [(unit, unit), (decades(150, 300), decades(150, 300))]),
    "atan2": (m.atan2, [(unit, unit)]),
    "log_sum_exp": (lambda x, y: m.log(m.exp(x) + m.exp(y)), [(unit, unit), (even(-900, 900), even(-900, 900))]),
    "log_diff_exp": (lambda x, y: m.log(m.exp(x) - m.exp(y)), [(even(0, 1), even(-1, 0)), (even(0, 900), even(-900, 0))]),
    "lbeta": (lambda a, b: m.log(m.beta(a, b)), [(even(0, 12), even(0, 12)), (decades(-3, 15), decades(-3, 15))]),
    "lchoose": (lambda n, k: m.log(m.binomial(n, k)), [(even(10, 20), even(0, 10)), (decades(3, 15), even(0, 1000))]),
}

count = int(sys.argv[1]) if len(sys.argv) > 1 else 12
with open(sys.argv[2] if len(sys.argv) > 2 else Path(__file__).parent / "references.txt", "w") as out:
    for name, (f, ranges) in FUNCTIONS.items():
        for draws in ranges:
            for _ in range(count):
                x = [draw() for draw in (draws if isinstance(draws, tuple) else (draws,))]
                exact = f(*map(m.mpf, x))
                print(name, *map(repr, x), repr(float(exact)), f"{float(exact - float(exact)):.2e}", file=out)
