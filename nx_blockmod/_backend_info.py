"""What networkx shows about the backend. Loaded by every `import networkx`, so kept light."""

from typing import Any

_WEIGHTS = "Weights must be finite and not negative."
_SEARCH = (
    f"{_WEIGHTS} The final communities are connected. One seed gives one answer, but not the "
    "answer that networkx gives for that seed."
)
_LEIDEN = f"{_SEARCH} `theta` governs the refinement in the last round of the search."
_NOTES = {
    "modularity": f"{_WEIGHTS} A graph with no edges scores 0.",
    "partition_quality": "Time is linear in the edges, however many communities there are.",
    "louvain_communities": _SEARCH,
    "louvain_partitions": _SEARCH,
    "leiden_communities": _LEIDEN,
    "leiden_partitions": _LEIDEN,
}


def get_info() -> dict[str, Any]:
    return {
        "backend_name": "blockmod",
        "project": "blockmod",
        "package": "nx_blockmod",
        "short_summary": "Compiled community detection and block models.",
        "functions": {name: {"additional_docs": note} for name, note in _NOTES.items()},
    }
