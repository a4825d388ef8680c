"""Names for what is on a world: the user's own first, and then invented ones in a language."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from tilewright import files
from tilewright.rng import Rng

TABLES = Path(__file__).parent / "tables"
USUAL_LANGUAGE = "english"
# The lists that a user may give. That of the towns may also be a table of lists, by country.
LISTS = ("towns", "countries", "seas", "lakes", "ranges", "forests", "rivers", "sites")
# For worlds with more towns than there are plain names.
QUALIFIERS = "East Great High Little Lower New North Old South Upper West"
TRIES = 12
ECHO = re.compile(r"(..)\1")
# A country speaks a language that suits its warmth, to within about this many degrees.
WARMTH_LUCK = 22


class Language(NamedTuple):
    """A name is a beginning and an ending. `towns` has the endings for each setting of a town."""

    warmth: int
    beginnings: str
    towns: dict[str, str]
    countries: str
    features: str
    may_echo: bool = False


@cache
def table(name: str) -> dict[str, Any]:
    return files.read_toml(TABLES / f"{name}.toml")


@cache
def languages() -> dict[str, Language]:
    return {name: Language(**row) for name, row in table("languages").items()}


class Namer:
    """Invents in one language. No name comes twice, and no beginning until all have been used."""

    def __init__(self, language: str, given: set[str], rng: Rng) -> None:
        self._language, self._given, self._rng = languages()[language], given, rng
        self._beginnings: list[str] = []

    def town(self, setting: str) -> str:
        endings = self._language.towns
        return self._name(endings.get(setting, endings["plain"]), "{}")

    def country(self) -> str:
        return self._name(self._language.countries, "{}")

    def feature(self, pattern: str) -> str:
        """The `pattern` with an invented word in place of its {}."""
        return self._name(self._language.features, pattern)

    def _name(self, endings: str, pattern: str) -> str:
        attempt = 0
        while (name := pattern.format(self._invent(endings, attempt))) in self._given:
            attempt += 1
        self._given.add(name)
        return name

    def _invent(self, endings: str, attempt: int) -> str:
        rng, language = self._rng, self._language
        self._beginnings = self._beginnings or rng.shuffled(language.beginnings.split())
        beginning = self._beginnings.pop()
        if attempt >= 2 * TRIES:
            endings = rng.choice(list(language.towns.values()))
        name = beginning + rng.choice(_endings_after(beginning, endings, language.may_echo))
        if attempt >= TRIES:
            name = f"{rng.choice(QUALIFIERS.split())} {name}"
        return name if attempt < 3 * TRIES else f"{name} {len(self._given)}"


@cache
def _endings_after(beginning: str, endings: str, may_echo: bool) -> tuple[str, ...]:
    every = tuple(endings.split())
    readable = (each for each in every if _reads_well(beginning, each))
    return (
        tuple(each for each in readable if may_echo or not ECHO.search(beginning[-3:] + each))
        or every
    )


def _reads_well(beginning: str, ending: str) -> bool:
    """A doubled letter at the joint is hard to read, and a repeated word is silly."""
    return ending[0] != beginning[-1] and ending[:3] != beginning[:3].lower()


class Names:
    """All of one world's names, each different from the others and from those `in_use`.

    `option` is a language's name, the user's lists, or None.
    """

    def __init__(self, option: str | Mapping[str, Any] | None, in_use: set[str]) -> None:
        self.language = option if isinstance(option, str) else None
        lists = dict(option) if isinstance(option, Mapping) else {}
        by_country = lists.pop("towns") if isinstance(lists.get("towns"), Mapping) else {}
        lists["countries"] = [*lists.get("countries", ()), *by_country]
        self._lists: dict[object, list[str]] = {kind: names[::-1] for kind, names in lists.items()}
        self._lists |= {("towns", country): names[::-1] for country, names in by_country.items()}
        self._used = set(in_use)
        self.given = in_use.union(*self._lists.values())

    def own(self, kind: str, country: str | None = None) -> str | None:
        """The next of the user's names, if any is left."""
        for key in ((kind, country), kind):
            names = self._lists.get(key, [])
            while names:
                if (name := names.pop()) not in self._used:
                    self._used.add(name)
                    return name
        return None

    def namer(self, language: str | None, rng: Rng) -> Namer:
        return Namer(language or self.language or USUAL_LANGUAGE, self.given, rng)

    def choose_languages(self, temperatures: Sequence[int], rng: Rng) -> list[str]:
        """One for each country. None comes twice until all have been used."""
        chosen: list[str] = []
        unused: list[str] = []
        for degrees in temperatures:
            unused = unused or ([self.language] if self.language else list(languages()))
            misfits = {
                name: abs(languages()[name].warmth - degrees) + rng.below(WARMTH_LUCK)
                for name in unused
            }
            chosen.append(min(unused, key=misfits.__getitem__))
            unused.remove(chosen[-1])
        return chosen
