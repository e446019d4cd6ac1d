"""What the table's tests share: a small game, a party, and the calls that the page makes."""

import json
from pathlib import Path

from rulesdsl.service.calls import answer

BRAWL = """\
ruleset brawl

ladder blow
  Hit: "**Hit!** It lands."
  Miss: "It doesn't."

choice limb: arm, leg

sheet fighter
  field speed:         0..5 = 0
  field hurt per limb: 0..3 = 0
  let left per limb = 3 - hurt[limb]
  let down = left[leg] = 0 "Can't stand."

rule punch
  input who:    fighter
  input target: fighter
  input bonus:  0..3 = 0
  require up:    not who.down "Nobody fights lying down."
  require other: who is not target "Pick someone else."
  pool dice = 2d6
  result if dice + bonus + target.hurt[arm] >= 7 then Hit else Miss
  ask where: limb if result is Hit "Where?"
  effect wound: target.hurt[where] += 1 if result is Hit

rule initiative
  input who: fighter
  require up: not who.down "Down."
  result d6 + who.speed
  order by result

rule rest
  input all: list of fighter
  effect mend: all.hurt[leg] = 0

rule luck
  pool die = d6
    ace: explode 6
  result die

scene bout
  input a: fighter
  input b: fighter
  play left: punch(who = a, target = b, where = leg)
  until b.down
  at most 50 rounds
  result b.down
"""
PARTY = """\
format = 1
rules = "brawl.rules"

# Our heroes
[characters.Ann]
speed = 3 # quick

[characters.Bob]

[characters.Orc]
hurt = { leg = 2 }
"""
FILE = Path("crew.toml")


class Screen:
    """What the page sends."""

    def __init__(self, workspace, **fields):
        self.workspace = workspace
        self.fields = {"path": "brawl.rules", "text": BRAWL, "party": "crew.toml"} | fields

    def send(self, call, **fields):
        ok, data = answer(self.workspace, call, json.loads(json.dumps(self.fields | fields)))
        return ok, json.loads(json.dumps(data))

    def ask(self, call="party", **fields):
        ok, data = self.send(call, **fields)
        assert ok, data
        return data

    def refusal(self, call, **fields):
        ok, data = self.send(call, **fields)
        assert not ok
        return data["message"]

    def change(self, change, **fields):
        return self.ask("party_change", change=change, **self.ask("party_version"), **fields)

    def punch(self, who, target, total, where=None, **fields):
        rolls = [{"who": who, "dice": {"dice": [total]}, "answers": {"where": where} if where else {}}]
        return self.ask("party_roll", rule="punch", inputs={"target": target}, rolls=rolls, **fields)["party"]

    def order(self, **faces):
        rolls = [{"who": who, "dice": {"result": [face]}} for who, face in faces.items()]
        return self.ask("party_roll", rule="initiative", order=True, rolls=rolls)["party"]


def lines(party):
    return [line["text"] for entry in party["log"] for line in entry["lines"]]


def card(party, name):
    return next(each for each in party["characters"] if each["name"] == name)


def turn(party):
    return party["turns"]["round"], party["turns"]["now"]
