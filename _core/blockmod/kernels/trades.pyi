from blockmod._types import Ints

def trade_rows(
    edges: Ints,
    rows: Ints,
    columns: Ints,
    places: Ints,
    row_end: int,
    square: bool,
    symmetric: bool,
    sweeps: int,
    seed: int,
) -> None: ...
