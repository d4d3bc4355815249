"""The columns and summary quantities that every table of subtraction sets shares."""

from gamesweep.core.spec import BitsColumn, Column, Quantity

MOVES_MEANING = "The subtraction set, ascending."
MAX_MOVE_MEANING = "Its largest move."
N_MOVES_MEANING = "How many moves it has."

# How a sweep over all sets stores a set: the mask alone.
MASK_COLUMNS = (
    BitsColumn("moves", "bit_list", "mask", MOVES_MEANING),
    Column("mask", "int64", "The set as an integer: bit s − 1 is move s.", layout="delta"),
    BitsColumn("max_move", "bit_length", "mask", MAX_MOVE_MEANING),
    BitsColumn("n_moves", "bit_count", "mask", N_MOVES_MEANING),
)


def result_columns(*, nim: bool, wide: bool = False) -> tuple[Column, ...]:
    """What is found for a set. `wide` columns hold periods past 2³¹."""
    sequence = "nim sequence" if nim else "P/N sequence"
    meanings = {
        "period": f"The least period of the {sequence}.",
        "preperiod": "The least number of heaps, from heap 0, outside the repeating part.",
    }
    if nim:
        meanings["max_nim"] = "The largest nim value of any heap."
        meanings["outcome_period"] = "The least period of the P/N sequence. It divides `period`."
    return tuple(
        Column(name, "int64", meaning) if wide else Column(name, "int32", meaning, layout="split")
        for name, meaning in meanings.items()
    )


def quantities(*, nim: bool) -> tuple[Quantity, ...]:
    """What the summary counts for each largest move. Each is named after its column."""
    return tuple(
        Quantity(column.name, column.meaning, column.name)
        for column in result_columns(nim=nim)
        if column.name != "outcome_period"
    )


def variant_suffix(*, misere: bool, nim: bool) -> str:
    """What a default table name ends with."""
    return "_misere" * misere + "_nim" * nim


def variant_title(*, misere: bool, nim: bool) -> str:
    return ("misère play" if misere else "normal play") + ", nim values" * nim


def record_periods(table: str) -> str:
    """SQL for the longest period and preperiod at each of the last few largest moves."""
    return f"""
        select * from (
            select step as max_move,
                max(value) filter (quantity = 'period') as longest_period,
                arg_max(example, value) filter (quantity = 'period') as first_set_with_it,
                max(value) filter (quantity = 'preperiod') as longest_preperiod
            from {table}_summary group by step order by step desc limit 8
        ) order by max_move
    """
