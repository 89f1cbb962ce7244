"""A parsed pattern: a condition on one node, made of simpler conditions."""

from dataclasses import dataclass, replace
from functools import cached_property

from .labels import LabelTest
from .relations import Relation


class Condition:
    """Compared by identity, so that it is a cheap key for a cache."""

    @cached_property
    def names(self) -> frozenset[str]:
        """The names in it. Those of variable groups start with `%`."""
        match self:
            case Named(name) | SameNode(name) | SameLabel(name):
                return frozenset([name])
            case Captures(_, groups):
                return frozenset(name for _, name in groups)
            case Related(part) | Not(part) | Optional(part):
                return part.names
            case And(parts) | Or(parts):
                return frozenset().union(*(part.names for part in parts))
        return frozenset()

    @cached_property
    def relaxed(self) -> Condition:
        """A condition without names, which every node that can meet this one meets.

        The two mean the same unless a name ties one part of the pattern to another.
        """
        match self:
            case _ if not self.names:
                return self
            case Captures(test):
                return Labelled(test)
            case Related(target):
                return replace(self, target=target.relaxed)
            case And(parts) | Or(parts):
                return type(self)(tuple(part.relaxed for part in parts))
        return ANYTHING


@dataclass(eq=False)
class Labelled(Condition):
    test: LabelTest


@dataclass(eq=False)
class Related(Condition):
    """The node has one of the relations to a target: directly, or over nodes that meet `chain`."""

    target: Condition
    relations: tuple[Relation, ...]
    chain: Condition | None = None


@dataclass(eq=False)
class And(Condition):
    parts: tuple[Condition, ...]


@dataclass(eq=False)
class Or(Condition):
    parts: tuple[Condition, ...]


@dataclass(eq=False)
class Not(Condition):
    part: Condition


@dataclass(eq=False)
class Optional(Condition):
    part: Condition


@dataclass(eq=False)
class Named(Condition):
    """`NP=name`: the node takes the name, unless another node has it."""

    name: str


@dataclass(eq=False)
class SameNode(Condition):
    """`=name` alone, a back reference."""

    name: str


@dataclass(eq=False)
class SameLabel(Condition):
    """`~name`, a link."""

    name: str
    basic: bool


@dataclass(eq=False)
class Captures(Condition):
    """`/(.*)/#1%name`: each numbered group gives a variable its value, or agrees with it."""

    test: LabelTest
    groups: tuple[tuple[int, str], ...]


ANYTHING = And(())


def all_of(parts: list[Condition]) -> Condition:
    return parts[0] if len(parts) == 1 else And(tuple(parts))


def any_of(parts: list[Condition]) -> Condition:
    return parts[0] if len(parts) == 1 else Or(tuple(parts))
