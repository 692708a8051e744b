"""JSON with one value of the wrong type."""

import copy
import random

WRONG_VALUES = [None, True, -1, 2**70, 1.5, "", "\x1b[2J[/x]\ud800", [], [[]], [{}], {}, {"a": {}}]


def places(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


def with_wrong_types(value, most):
    trials = [(path, wrong) for path in places(value) for wrong in WRONG_VALUES]
    for path, wrong in random.Random(2).sample(trials, min(most, len(trials))):
        holder = spoiled = copy.deepcopy(value)
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = wrong
        yield spoiled
