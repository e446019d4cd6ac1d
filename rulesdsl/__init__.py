"""Write a tabletop game's rules in one file; roll them, get their exact odds, and find their holes.

Only the names in `__all__` are public. Each is imported when first used, so that a command loads just what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rulesdsl.api import Roll, Rule, Ruleset, dice, lint, load, loads
    from rulesdsl.errors import RulesError
    from rulesdsl.limits import Limits
    from rulesdsl.messages import speaking
    from rulesdsl.party.api import Party

__version__ = "0.2.0"
__all__ = ["Limits", "Party", "Roll", "Rule", "RulesError", "Ruleset", "dice", "lint", "load", "loads", "speaking"]

_HOMES = {"Limits": "limits", "Party": "party.api", "RulesError": "errors", "speaking": "messages"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'rulesdsl' has no attribute {name!r}")
        found = globals()[name] = getattr(import_module(f"rulesdsl.{_HOMES.get(name, 'api')}"), name)
        return found

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
