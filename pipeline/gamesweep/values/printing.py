"""Values as text, in one style of CGSuite's notation: full braces and single bars.

Text unfolds the options that a form shares, so it can be exponentially longer than the form.
"""

import hashlib
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import NamedTuple

from gamesweep.values.forms import Dyadic, Form, Simple
from gamesweep.values.recursion import Recursion, Steps

MAX_UNFOLDED = 10_000_000
_SHORT = 400


class _Label(NamedTuple):
    """Sorts options the same way in every process."""

    rank: int  # 0 for a number with ups and star, 1 for other short text, 2 for long text.
    simple: Simple | None
    text: str  # For rank 2, only a digest of it.
    length: int


def number_text(number: Dyadic) -> str:
    # `str` refuses integers of more than 4,300 digits.
    numerator, denominator = (f"{Decimal(n):f}" for n in number.as_integer_ratio())
    return numerator if denominator == "1" else f"{numerator}/{denominator}"


def _simple_text(value: Simple) -> str:
    number, ups, star = value
    arrow = "^" if ups > 0 else "v"
    arrows = arrow * abs(ups) if abs(ups) <= 2 else arrow + number_text(abs(ups))
    nimber = "*" * star if star <= 1 else "*" + number_text(star)
    return (number_text(number) if number or not (ups or star) else "") + arrows + nimber


@Recursion
def _label(form: Form) -> Steps[Form, _Label]:
    if form.simple:
        text = _simple_text(form.simple)
        return _Label(0, form.simple, text, len(text))
    left, right = sorted((yield form.options[0])), sorted((yield form.options[1]))
    text = "{" + "|".join(",".join(label.text for label in side) for side in (left, right)) + "}"
    length = 1 + sum(label.length + 1 for label in left + right)
    if length <= _SHORT:
        return _Label(1, None, text, length)
    return _Label(2, None, hashlib.blake2b(text.encode(), digest_size=16).hexdigest(), length)


def ordered_options(form: Form) -> tuple[list[Form], list[Form]]:
    return sorted(form.options[0], key=_label), sorted(form.options[1], key=_label)


def unfolded_length(form: Form) -> int:
    return _label(form).length


def _braced(form: Form, write: Callable[[Form], str]) -> str:
    return "{" + "|".join(",".join(map(write, side)) for side in ordered_options(form)) + "}"


def _pieces(form: Form) -> Iterator[str]:
    """The unfolded text, from the start."""
    stack: list[Form | str] = [form]
    while stack:
        if isinstance(top := stack.pop(), str):
            yield top
        elif (label := _label(top)).rank < 2:
            yield label.text
        else:
            yield "{"
            for side, closer in zip(reversed(ordered_options(top)), "}|", strict=True):
                for place, option in enumerate(reversed(side)):
                    stack += ["," if place else closer, option]


def subforms(form: Form, unfold: Callable[[Form], bool]) -> list[Form]:
    """The form and, where `unfold` holds, its options and so on: each once, after its options."""
    found: dict[Form, None] = {}
    stack = [(form, False)]
    while stack:
        top, opened = stack.pop()
        if opened or not unfold(top):
            found[top] = None
        elif top not in found:
            left, right = ordered_options(top)
            stack += [(top, True), *((option, False) for option in reversed(left + right))]
    return list(found)


def _with_names(form: Form) -> str:
    """`g1 := {…}; g2 := {g1|…}; {g1,g2|…}`, which writes each shared option once."""
    names: dict[Form, str] = {}
    statements: list[str] = []
    for part in subforms(form, lambda part: not part.simple)[:-1]:
        if part.simple:
            names[part] = _label(part).text
        else:
            names[part] = f"g{len(statements) + 1}"
            statements.append(f"{names[part]} := {_braced(part, names.__getitem__)}")
    return "; ".join([*statements, _braced(form, names.__getitem__)])


def whole_text(form: Form) -> str:
    if form.simple or unfolded_length(form) <= MAX_UNFOLDED:
        return "".join(_pieces(form))
    return _with_names(form)


def abbreviated(form: Form, width: int) -> str:
    length = unfolded_length(form)
    if length <= width:
        return whole_text(form)
    start, pieces = "", _pieces(form)
    while len(start) < width:
        start += next(pieces)
    size = f"{length:,}" if length < 10**15 else f"{Decimal(length):.1e}"
    return f"{start[: width // 2]}… ({size} characters)"
