from blockmod._types import Ints
from blockmod.kernels.roles import Roles

def recast(mover: Roles, labels: Ints, seed: int, sweeps: int, temperature: float) -> None: ...
