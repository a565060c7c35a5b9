from blockmod.kernels.state import BlockState

class Chunks:
    def __init__(self, state: BlockState) -> None: ...
