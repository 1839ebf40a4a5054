"""The compiled graphs as Mermaid, so that the picture in the docs can't drift from the code."""

from collections.abc import Iterator

from langchain_core.runnables.graph import Graph

from graph.helpdesk.agent import helpdesk_graph
from graph.leave.wiring import PAUSES, build_graph


def diagrams() -> str:
    """A hexagon is a pause, and a dotted arrow is a choice."""
    graphs = {"leave": build_graph(None).get_graph(), "helpdesk_agent": helpdesk_graph.get_graph()}
    return "\n".join(
        ["flowchart TD", *(line for name, graph in graphs.items() for line in _lines(name, graph))]
    )


def _lines(name: str, graph: Graph) -> Iterator[str]:
    def node(node_id: str) -> str:
        if node_id.startswith("__"):
            return f'{name}_{node_id.strip("_")}(["{node_id.strip("_")}"])'
        return f"{node_id}{{{{{node_id}}}}}" if node_id in PAUSES else node_id

    yield f"  subgraph {name}"
    for edge in graph.edges:
        yield f"    {node(edge.source)} {'-.->' if edge.conditional else '-->'} {node(edge.target)}"
    yield "  end"
