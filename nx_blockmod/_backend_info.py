"""What networkx shows about the backend. Loaded by every `import networkx`, so kept light."""

from typing import Any


def get_info() -> dict[str, Any]:
    return {"backend_name": "blockmod", "project": "blockmod", "package": "nx_blockmod"}
