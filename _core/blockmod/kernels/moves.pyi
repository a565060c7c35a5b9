from blockmod.kernels.state import BlockState

class Mover:
    def __init__(self, state: BlockState, fewest: int) -> None: ...
