from fractions import Fraction

from tests.cli.calling import data


def first(ruleset):
    return ruleset[next(iter(ruleset))]


def average(odds):
    return sum(value * chance for value, chance in odds.items())


def printed_mean(command):
    return str(sum(each["value"] * Fraction(each["fraction"]) for each in data(command)["rows"][0]["odds"]))
