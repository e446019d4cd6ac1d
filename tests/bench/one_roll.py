"""Races the exact odds of single rolls against icepool and dyce, which the running Python needs.

"icepool" is written as a designer would write it. "Tuned" is the quickest of that and of icepool and dyce code in which
an expert has already reduced the problem by hand. dyce sits out where it takes seconds and is no faster than icepool.
"""

from functools import cache
from itertools import product

from race import Question, main

ISSUES = ("Désastre", "Échec", "Mitigé", "Parfait", "Critique")
BANDS = ("Fumble", "Miss", "Partial", "Full", "Critical")

IMPACT = """
ladder issue: Critique, Parfait, Mitigé, Échec, Désastre

rule impact
  input plain:  1..100
  input burst:  0..5
  input threat: 0..5
  pool normal = (plain)d6
  pool bursts = (burst)d6
  pool threats = (threat)d8
  table reading on highest(normal + bursts)
    | 6   | Parfait |
    | 4-5 | Mitigé  |
    | 1-3 | Échec   |
  result reading
    sixes:  become Critique if count(normal + bursts = 6) >= 2
    burst:  become Critique if highest(bursts) = 6
    threat: down count(threats >= 7) unless result is Critique
"""


def degrade(rank, steps):
    return ISSUES[4 if rank == 4 else max(0, rank - steps)]


def icepool_impact(ip, plain, burst, threat):
    def read(top, best_burst, threats):
        best = max(*top, best_burst)
        rank = 4 if best_burst == 6 or top == (6, 6) else 3 if best == 6 else 2 if best >= 4 else 1
        return degrade(rank, threats)

    top = ip.d6.pool(plain).highest(2).expand()
    return ip.map(read, top, ip.d6.highest(burst) if burst else 0, threat @ (ip.d8 >= 7))


def join(a, b):
    return 4 if a == b == 3 else max(a, b)


@cache
def dyce_rank(dyce, plain, burst):
    if (plain, burst) in ((1, 0), (0, 1)):
        return dyce.H([1, 1, 1, 2, 2, 3 + burst])
    if burst:
        return dyce_rank(dyce, plain, burst - 1).apply(join, dyce_rank(dyce, 0, 1))
    return dyce_rank(dyce, plain // 2, 0).apply(join, dyce_rank(dyce, plain - plain // 2, 0))


@cache
def dyce_threats(dyce, threat):
    return threat @ dyce.H({0: 6, 1: 2}) if threat else dyce.H({0: 1})


def dyce_impact(dyce, plain, burst, threat):
    return dyce_rank(dyce, plain, burst).apply(degrade, dyce_threats(dyce, threat))


def impact(*points):
    inputs = [{"plain": plain, "burst": burst, "threat": threat} for plain, burst, threat in points]
    return Question(IMPACT, {"icepool": icepool_impact, "dyce": dyce_impact}, inputs)


TWO_DICE = """
ladder band: Critical, Full, Partial, Miss, Fumble

rule two_dice
  input trait: -2..5
  input net:   -1..2
  pool dice = 2d6
    extra: +1d6 per abs(net)
    best:  keep highest 2 if net > 0
    worst: keep lowest 2 if net < 0
  table reading on dice + trait
    | <=5   | Fumble   |
    | 6-8   | Miss     |
    | 9-10  | Partial  |
    | 11-14 | Full     |
    | 15+   | Critical |
  result reading
"""


def band(total):
    return BANDS[(total > 5) + (total > 8) + (total > 10) + (total > 14)]


def icepool_two_dice(ip, trait, net):
    kept = ip.d6.highest(2 + net, 2) if net >= 0 else ip.d6.lowest(3, 2)
    return (kept + trait).map(band, star=False)


def dyce_top(dyce, dice, sides, keep):
    return (dice @ dyce.P(sides)).at(slice(-keep, None))


@cache
def dyce_kept(dyce, net):
    return dyce_top(dyce, 2 + net, 6, 2) if net >= 0 else (3 @ dyce.P(6)).at(slice(2))


ROLL_AND_KEEP = """
rule roll_and_keep
  pool dice = 10d10
    tens: compound up to 5 times
    best: keep highest 5
  result sum(dice)
"""

DOUBLE_TENS = """
rule double_tens
  let dice = 30d10
  result count(dice >= 7) + count(dice = 10)
"""

HITS_AND_GLITCH = """
rule hits_and_glitch "Twice the hits, plus 1 on a glitch."
  let dice = 20d6
  result 2 * count(dice >= 5) + (count(dice = 1) > 10)
"""


def icepool_hits_and_glitch(ip):
    one = ip.d6.map(lambda face: ip.Vector((int(face >= 5), int(face == 1))))
    return (20 @ one).map(lambda v: 2 * v[0] + (v[1] > 10), star=False)


def dyce_hits_and_glitch(dyce):
    return (20 @ dyce.H([32, 0, 0, 0, 1, 1])).apply(lambda v: 2 * (v % 32) + (v // 32 > 10))


PAIRS_WON = """
rule pairs_won
  let attack = highest(3d6, 2)
  let defence = 2d6
  result (highest(attack) > highest(defence)) + (lowest(attack) > lowest(defence))
"""


def dyce_pairs_won(dyce):
    attack = dyce.H.from_counts((3 @ dyce.P(6)).rolls_with_counts(slice(-2, None)))
    defence = dyce.H.from_counts((2 @ dyce.P(6)).rolls_with_counts())
    return attack.apply(lambda x, y: (x[0] > y[0]) + (x[1] > y[1]), defence)


def dyce_survey(dyce, **how):
    return (10 @ dyce.P(10)).survey(order=dyce.p.survey_outcome_order_ascending, **how)


def dyce_longest_run(dyce):
    def extend(state, face, _):
        run = state[1] + 1 if face == state[0] + 1 else 1
        return face, run, max(run, state[2])

    return dyce_survey(dyce, accumulate=extend, initial=(-1, 0, 0), settle=lambda state: state[2])


BEAT_TWO = """
rule beat_two "Twice the dice beaten, plus 1 when they match."
  let score = d6 + 2
  let challenge = 2d10
  result 2 * count(challenge < score) + (matches(challenge) = 2)
"""


def icepool_beat_two(ip):
    return ip.map(lambda a, x, y: 2 * ((a > x) + (a > y)) + (x == y), ip.d6 + 2, ip.d10, ip.d10)


def dyce_beat_two(dyce):
    pair = dyce.H(10).apply(lambda x, y: (x, y), dyce.H(10))
    return (dyce.H(6) + 2).apply(lambda a, p: 2 * ((a > p[0]) + (a > p[1])) + (p[0] == p[1]), pair)


def single(rules, icepool, dyce=None, **others):
    """From a rule file or a bare expression."""
    text = rules if "\n" in rules else f"rule roll\n  result {rules}\n"
    return Question(text, {"icepool": icepool, **({"dyce": dyce} if dyce else {}), **others})


QUESTIONS = {
    "impact_grid": impact(*product(range(1, 11), range(4), range(5))),
    "impact_100": impact((90, 5, 5)),
    "two_dice_grid": Question(
        TWO_DICE,
        {"icepool": icepool_two_dice, "dyce": lambda dyce, trait, net: (dyce_kept(dyce, net) + trait).apply(band)},
        [{"trait": trait, "net": net} for trait, net in product(range(-2, 6), range(-1, 3))],
    ),
    "sum_100d6": single("100d6", lambda ip: 100 @ ip.d6, icepool_tuned=lambda ip: ip.d6.pool(100).sum()),
    # 1000 @ d6 overflows the stack unless smaller sums are cached first.
    "sum_1000d6": single("1000d6", lambda ip: [n @ ip.d6 for n in range(250, 1001, 250)][-1]),
    "sum_100d100": single("100d100", lambda ip: 100 @ ip.d(100)),
    "keep_4d6": single("4d6kh3", lambda ip: ip.d6.highest(4, 3), lambda dyce: dyce_top(dyce, 4, 6, 3)),
    "keep_20d10": single("20d10kh5", lambda ip: ip.d10.highest(20, 5), lambda dyce: dyce_top(dyce, 20, 10, 5)),
    "keep_100d10": single("100d10kh10", lambda ip: ip.d10.highest(100, 10)),
    "roll_and_keep": single(ROLL_AND_KEEP, lambda ip: ip.d10.explode(depth=5).highest(10, 5)),
    "double_tens": single(
        DOUBLE_TENS,
        lambda ip: 30 @ ip.d10.map(lambda face: (face >= 7) + (face == 10)),
        lambda dyce: 30 @ dyce.H({0: 6, 1: 3, 2: 1}),
    ),
    "hits_and_glitch": single(HITS_AND_GLITCH, icepool_hits_and_glitch, dyce_hits_and_glitch),
    "mixed_pool": single(
        "sum(highest(d4 + d6 + d8 + d10 + d12, 2))",
        lambda ip: ip.Pool([ip.d(sides) for sides in (4, 6, 8, 10, 12)]).highest(2).sum(),
        lambda dyce: dyce.P(4, 6, 8, 10, 12).at(slice(-2, None)),
    ),
    "pairs_won": single(
        PAIRS_WON, lambda ip: ip.d6.pool(3).highest(2).sort_pair(">", ip.d6.pool(2)).size(), dyce_pairs_won
    ),
    "widest_set": single(
        "matches(10d10)",
        lambda ip: ip.d10.pool(10).largest_count(),
        lambda dyce: dyce_survey(dyce, accumulate=lambda most, _, n: max(most, n), initial=0),
    ),
    "longest_run": single("straight(10d10)", lambda ip: ip.d10.pool(10).largest_straight(), dyce_longest_run),
    "beat_two": single(BEAT_TWO, icepool_beat_two, dyce_beat_two),
}
TUNED = ("icepool", "icepool_tuned", "dyce")
RATIOS = {"× icepool": (["icepool"], "ours"), "× tuned": (TUNED, "ours"), "× tuned, loaded": (TUNED, "loaded")}

if __name__ == "__main__":
    main(QUESTIONS, RATIOS, __doc__)
