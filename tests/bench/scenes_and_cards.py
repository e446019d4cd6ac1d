"""Races the exact odds of scenes, cards and paired pools against icepool and Storm, which the running Python needs.

Where a scene never comes back to an earlier state, icepool is given a cached recursion, which is far quicker than its
own `repeat="inf"`. "by_hand" is plain Python written for that one question: a limit to aim at, which is in no ratio.
"""

import tempfile
from collections import defaultdict
from fractions import Fraction
from functools import cache, partial
from pathlib import Path

from race import Question, main


def storm(text, ends, stormpy):
    """From a PRISM model, and the final states that stand for each value."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.pm")
        path.write_text(text)
        program = stormpy.parse_prism_program(str(path))
    formulas = stormpy.parse_properties(";".join(f"P=? [F {end}]" for end in ends.values()), program)
    if hasattr(stormpy, "build_sparse_exact_model"):
        model = stormpy.build_sparse_exact_model(program, formulas)
    else:
        model = stormpy.build_model[stormpy.Rational](program, formulas)
    chances = (stormpy.model_checking(model, formula)[model.initial_states[0]] for formula in formulas)
    return {value: Fraction(str(chance).split()[0]) for value, chance in zip(ends, chances, strict=True)}


def duel(hero, goblin):
    rules = f"""
scene duel
  track hero:   0..{hero} = {hero}
  track goblin: 0..{goblin} = {goblin}
  let blow = if d20 >= 9 then 1d6 else 0
  effect hit: goblin -= blow
  let riposte = if d20 >= 12 then 1d4 else 0
  effect hurt: hero -= riposte if goblin > 0
  until hero = 0 or goblin = 0
  result hero
"""

    def with_icepool(ip):
        blow, riposte = (ip.d20 >= 9).if_else(ip.d6, 0).simplify(), (ip.d20 >= 12).if_else(ip.d4, 0).simplify()

        @cache
        def fight(h, g):
            def exchange(dealt, taken):
                if dealt >= g:
                    return h
                if taken >= h:
                    return 0
                return fight(h - taken, g - dealt) if dealt or taken else ip.Reroll

            return ip.map(exchange, blow, riposte).simplify()

        return fight(hero, goblin)

    def by_hand(_):
        blows, ripostes = [4] + [1] * 6, [44] + [9] * 4  # the ways of each damage, in 10 and in 80
        moving = 10 * 80 - blows[0] * ripostes[0]  # a round in which both miss might as well not be played
        whole = moving ** (hero + goblin)
        ways, ends = defaultdict(int, {(hero, goblin): whole}), defaultdict(int)
        for h in range(hero, 0, -1):
            for g in range(goblin, 0, -1):
                share = ways[h, g] // moving
                for dealt, x in enumerate(blows):
                    if dealt >= g:
                        ends[h] += share * (x * 80)
                        continue
                    for taken, y in enumerate(ripostes):
                        if taken >= h:
                            ends[0] += share * (x * y)
                        elif dealt or taken:
                            ways[h - taken, g - dealt] += share * (x * y)
        return {h: Fraction(n, whole) for h, n in ends.items()}

    hits = "".join(f" + 1/10:(g'=max(0,g-{n}))&(t'=1)" for n in range(1, 7))
    hurts = "".join(f" + 9/80:(h'=max(0,h-{n}))&(t'=0)" for n in range(1, 5))
    model = f"""dtmc
module duel
  h: [0..{hero}] init {hero};
  g: [0..{goblin}] init {goblin};
  t: [0..1] init 0;
  [] t=0 & h>0 & g>0 -> 2/5:(t'=1){hits};
  [] t=1 & h>0 & g>0 -> 11/20:(t'=0){hurts};
  [] h=0 | g=0 -> true;
endmodule
"""
    ends = {0: "h=0"} | {h: f"g=0 & h={h}" for h in range(1, hero + 1)}
    return Question(rules, {"icepool": with_icepool, "storm": partial(storm, model, ends), "by_hand": by_hand})


RISK_PAIRS = """
rule clash
  pool attack  = 12d6
  pool defence = 11d6
  result count(pairs(attack > defence))
"""

RISK_ATTRITION = """
scene invasion
  track attackers: 0..12 = 12
  track defenders: 0..10 = 10
  pool attack  = (min(attackers, 3))d6
  pool defence = (min(defenders, 2))d6
  effect won:  defenders -= count(pairs(attack > defence))
  effect lost: attackers -= count(pairs(attack <= defence))
  until attackers = 0 or defenders = 0
  result attackers - defenders
"""


def risk_attrition(ip):
    @cache
    def wins(a, b):
        n = min(a, b)
        return ip.d6.pool(a).highest(n).sort_pair(">", ip.d6.pool(b).highest(n)).size()

    @cache
    def battle(a, b):
        if a == 0 or b == 0:
            return a - b
        return wins(min(a, 3), min(b, 2)).map(lambda won: battle(a - min(a, b, 2) + won, b - won))

    return battle(12, 10)


CANCELLING = """
rule check "The best die left, and one more for each further six."
  pool action = 11d6
  pool danger = 11d6
  pool left = without(action, danger)
  result highest(left) + max(0, count(left = 6) - 1)
"""


def cancelling(ip):
    best = (ip.d6.pool(11) - ip.d6.pool(11)).highest_outcome_and_count()
    return best.map(lambda face, n: 0 if n <= 0 else 5 + n if face == 6 else face, star=True)


PAIRS = """
rule doubles "Four of a kind is two pairs."
  pool dice = 10d10
  result sum(each(sets(dice), it / 2))
"""

SORTED_SCORES = """
rule rivals "Rank for rank, none of my scores is lower than yours."
  pool mine  = rolls(6, 4d6kh3)
  pool yours = rolls(6, 4d6kh3)
  result count(pairs(mine >= yours)) = 6
"""


def sorted_scores(ip):
    scores = ip.d6.highest(4, 3).pool(6)
    return scores.sort_pair(">=", scores).size() == 6


SECOND_BEST = """
rule second_best
  pool scores = rolls(6, 4d6kh3)
  result lowest(highest(scores, 2))
"""

COLLECTION = """
choice card: ash, birch, cedar, dogwood, elm, wild
deck forest: 3 of ash, 8 of birch, 2 of cedar, 3 of dogwood, 3 of elm, 7 of wild, 113 of blank

rule collect "One ash, two birches, one cedar, two dogwoods and three elms; a wild card stands for any."
  pool hand = draw(forest, 35)
  let missing = max(0, 1 - count(hand = ash))
    birch:   +max(0, 2 - count(hand = birch))
    cedar:   +max(0, 1 - count(hand = cedar))
    dogwood: +max(0, 2 - count(hand = dogwood))
    elm:     +max(0, 3 - count(hand = elm))
  result missing <= count(hand = wild)
"""


def collection(ip):
    needs = {"ash": 1, "birch": 2, "cedar": 1, "dogwood": 2, "elm": 3}

    class Shortfall(ip.MultisetEvaluator):
        def next_state(self, state, order, card, count):
            return (state or 0) + (-count if card == "wild" else max(0, needs.get(card, 0) - count))

    deck = ip.Deck({"ash": 3, "birch": 8, "cedar": 2, "dogwood": 3, "elm": 3, "wild": 7, "blank": 113})
    return Shortfall().evaluate(deck.deal(35)) <= 0


POKER = """
choice suit: spades, hearts, diamonds, clubs
ladder holding: Straight_flush, Quads, Full_house, Flush, Run, Trips, Two_pair, One_pair, High_card
deck cards: 2..14 per suit

rule poker
  pool hand = draw(cards, 5)
  pool aces_low = each(hand, if it = 14 then 1 else it)
  let suited = max(count(hand = spades), count(hand = hearts), count(hand = diamonds), count(hand = clubs)) = 5
  let in_a_row = straight(hand) = 5 or straight(aces_low) = 5
  let groups = count(sets(hand) >= 2)
  result High_card
    one_pair:       become One_pair if groups = 1
    two_pair:       become Two_pair if groups = 2
    trips:          become Trips if matches(hand) = 3
    run:            become Run if in_a_row
    flush:          become Flush if suited
    full_house:     become Full_house if matches(hand) = 3 and groups = 2
    quads:          become Quads if matches(hand) = 4
    straight_flush: become Straight_flush if suited and in_a_row
"""


def poker(ip):
    """Deals ranks alone: five different ranks are of one suit in 4 of their 4^5 ways."""
    shapes = {(4, 1): "Quads", (3, 2): "Full_house", (3, 1): "Trips", (2, 2): "Two_pair", (2, 1): "One_pair"}
    run, scattered = ip.Die({"Straight_flush": 1, "Run": 255}), ip.Die({"Flush": 1, "High_card": 255})

    @ip.multiset_function
    def read(hand):
        return hand.all_counts(), hand.largest_straight(), (hand & [2, 3, 4, 5, 14]).size()

    def name(counts, longest, wheel):
        return shapes.get(counts[:2]) or (run if 5 in (longest, wheel) else scattered)

    return read(ip.Deck(range(2, 15), times=4).deal(5)).map(name, star=True)


COUNTDOWN = """
scene countdown "Each six leaves the pool. How many turns does it last, up to 40?"
  track left: 0..12 = 12
  pool dice = (left)d6
  effect spent: left -= count(dice = 6)
  until left = 0
  at most 40 rounds
  result rounds
"""


def countdown(ip):
    stays = ip.d6 < 6

    def turn(left, turns):
        return ip.tupleize(left @ stays, turns + 1) if left else (left, turns)

    return ip.Die([(12, 0)]).map(turn, star=True, repeat=40).marginals[1]


SUPPLIES = """
ladder usage: d20, d12, d10, d8, d6, d4, Empty
choice lack: light, food, both

scene delve
  track torches: usage = d12
  track rations: usage = d20
  pool flame = d(torches)
  pool meal  = d(rations)
  effect burn: torches -= 1 if flame <= 2
  effect eat:  rations -= 1 if meal <= 2
  until torches is Empty or rations is Empty
  result if rations is not Empty then light else if torches is not Empty then food else both
"""


def supplies(ip):
    smaller = {20: 12, 12: 10, 10: 8, 8: 6, 6: 4, 4: 0}

    def use(sides):
        return (ip.d(sides) <= 2).if_else(smaller[sides], sides)

    @cache
    def delve(torches, rations):
        if not (torches and rations):
            return "light" if rations else "food" if torches else "both"
        return ip.map(lambda *now: ip.Reroll if now == (torches, rations) else delve(*now), use(torches), use(rations))

    return delve(12, 20)


QUESTIONS = {
    "duel_8v7": duel(8, 7),
    "duel_30v30": duel(30, 30),
    "risk_pairs_12v11": Question(
        RISK_PAIRS, {"icepool": lambda ip: ip.d6.pool(12).sort_pair(">", ip.d6.pool(11)).size()}
    ),
    "risk_attrition": Question(RISK_ATTRITION, {"icepool": risk_attrition}),
    "cancel_11v11": Question(CANCELLING, {"icepool": cancelling}),
    "pairs_in_10d10": Question(PAIRS, {"icepool": lambda ip: (ip.d10.pool(10) // 2).size()}),
    "sorted_scores": Question(SORTED_SCORES, {"icepool": sorted_scores}),
    "second_best_score": Question(SECOND_BEST, {"icepool": lambda ip: ip.d6.highest(4, 3).pool(6)[-2]}),
    "cards_35_of_139": Question(COLLECTION, {"icepool": collection}),
    "poker_hand": Question(POKER, {"icepool": poker}),
    "countdown_12d6": Question(COUNTDOWN, {"icepool": countdown}),
    "usage_dice": Question(SUPPLIES, {"icepool": supplies}),
}
RATIOS = {"× icepool": (["icepool"], "ours"), "× Storm": (["storm"], "ours")}

if __name__ == "__main__":
    main(QUESTIONS, RATIOS, __doc__)
