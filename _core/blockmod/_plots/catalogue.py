"""Which pictures each result has. The first is its default."""

from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes

from blockmod._plots.blocks import block_matrix, group_graph
from blockmod._plots.matrices import adjacency, nested_matrix
from blockmod._plots.shares import hierarchy, membership
from blockmod._plots.statistics import nestedness_nulls, significance_null

Pictures = dict[str, Callable[[Axes], None]]


def pictures_of(result: Any) -> Pictures:
    # Going by name spares a picture the import of every method.
    pictures: Pictures = {}
    for ancestor in type(result).__mro__:
        for kind, picture in _own_pictures(ancestor.__name__, result).items():
            pictures.setdefault(kind, picture)
    return pictures


def _own_pictures(class_name: str, result: Any) -> Pictures:
    match class_name:
        case "BlockSummary":
            return {
                "blocks": lambda ax: block_matrix(ax, result),
                "groups": lambda ax: group_graph(ax, result),
            }
        case "Grouping":
            return {
                "adjacency": lambda ax: adjacency(ax, result.network, [result.labels]),
                "blocks": lambda ax: block_matrix(ax, result.blocks),
                "groups": lambda ax: group_graph(ax, result.blocks),
            }
        case "Hierarchy":
            levels = [level.labels for level in result.levels]
            return {
                "hierarchy": lambda ax: hierarchy(ax, levels),
                "adjacency": lambda ax: adjacency(ax, result.network, levels),
            }
        case "MixedModel":
            pictures: Pictures = {
                "membership": lambda ax: membership(ax, result.membership, result.nodes)
            }
            if result.network.directed:
                pictures["in_membership"] = lambda ax: membership(
                    ax, result.in_membership, result.nodes
                )
            return pictures
        case "Significance":
            return {"null": lambda ax: significance_null(ax, result), **pictures_of(result.fit)}
        case "Nestedness":
            return {
                "matrix": lambda ax: nested_matrix(ax, result.network, result.nodf),
                "null": lambda ax: nestedness_nulls(ax, result),
            }
    return {}
