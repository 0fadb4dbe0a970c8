"""Tell whether a reply's closing statement says what its last box said."""

from contextlib import suppress

from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.math.comparison import Comparison
from rlvr_verifiers.math.nodes import EXPRESSIONS, Node
from rlvr_verifiers.math.options import Options
from rlvr_verifiers.math.quantities import without_unit
from rlvr_verifiers.math.reading import read, spellings
from rlvr_verifiers.math.tokens import WORD
from rlvr_verifiers.reading.choices import read_choice


def reconciled(box: str, stated: str, options: Options, wants_words: bool) -> str | None:
    """The one answer that both make, or None if the statement gives another. The gold has no say in it."""
    box_letter, stated_letter = read_choice(box)[0], read_choice(stated)[0]
    if box_letter or stated_letter:
        is_replaced = wants_words and stated_letter not in ("", box_letter)
        is_denied = stated.startswith("not ")
        return None if is_replaced or is_denied or (box_letter and not wants_words) else box
    box_tokens, ways = spellings(box)[0], spellings(stated)
    if box_tokens in ways:
        return box
    boxed = read(box_tokens).meaning
    readings = [meaning for meaning in (read(tokens).meaning for tokens in ways) if isinstance(meaning, Node)]
    if not readings:
        return None if stated.startswith(("not ", "maybe ")) else box
    if not isinstance(boxed, Node):
        return None
    are_bare = not any(token[0] in ("=", WORD) for token in box_tokens + ways[0])
    comparison = Comparison(options)
    with suppress(OverLimit):
        for later in readings:
            forms = comparison.forms(Node("relation", (boxed, without_unit(later)), "\\approx"), is_gold=False)
            if len(forms) == 2 and are_bare and {boxed.kind, later.kind} <= EXPRESSIONS and not later.step:
                return f"{box} = {stated}"  # Either may be in the form that was asked for.
            if forms or comparison.same(boxed, later):
                return box
    return None
