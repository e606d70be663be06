"""usage: statsmodels_em.py GENES TIMES DIMENSION

Prints the seconds of one EM step of DynamicFactorMQ without its set-up, with white noise and the collapsed filter, the
fastest of its three. It is the best of as many steps as start within a second.
"""

import re
import sys
import time
import warnings

import numpy as np
from statsmodels.tsa.statespace.dynamic_factor_mq import DynamicFactorMQ

warnings.simplefilter("ignore")
n, T, m = map(int, sys.argv[1:])
random = np.random.default_rng(1)
Z = random.normal(size=(T, m)) @ random.normal(size=(m, n)) / np.sqrt(m) + random.normal(size=(T, n))
model = DynamicFactorMQ(Z, factors=1, factor_multiplicities=m, idiosyncratic_ar1=False, standardize=False)
model.ssm.filter_collapsed = True


def starting_value(name):
    """statsmodels' own starting values take minutes on a genome."""
    if name.startswith("loading"):
        return random.normal() / np.sqrt(m)
    if name.startswith("sigma2"):
        return 1.0
    ends = re.fullmatch(r"L1\.(.+)->(.+)|.*chol\[(\d+),(\d+)]", name)
    return 0.5 * (ends[1] == ends[2]) if ends[1] else 1.0 * (ends[3] == ends[4])


parameters = np.array([starting_value(name) for name in model.param_names])
steps = []
while sum(steps) < 1:
    start = time.perf_counter()
    _, improved = model._em_iteration(parameters)
    steps.append(time.perf_counter() - start)
assert np.isfinite(improved).all()
print(min(steps))
