"""The names of the Explore tools, which menus can import without loading the pages."""

from enum import Enum


class ExploreTool(Enum):
    """An Explore page. The value is its title in the page selector and in the menu."""

    BAYES_BALL = "The algorithm, step by step"
    SEPARATORS = "What would separate them?"
    INDEPENDENCIES = "What the graph implies"
    GRAPHOID_AXIOMS = "Rules of independence"
    MARKOV_EQUIVALENCE = "Equivalent graphs"
    IMAP_CHECK = "The graph as a filter"
    MINIMAL_IMAP = "Build by order"
    PARAMETER_SWEEP = "Plot against a parameter"


TEXTBOOK_NAMES = {
    ExploreTool.BAYES_BALL: "Bayes-ball",
    ExploreTool.SEPARATORS: "minimal separators",
    ExploreTool.INDEPENDENCIES: "local Markov property",
    ExploreTool.GRAPHOID_AXIOMS: "graphoid axioms",
    ExploreTool.MARKOV_EQUIVALENCE: "Markov equivalence",
    ExploreTool.IMAP_CHECK: "I-map",
    ExploreTool.MINIMAL_IMAP: "minimal I-map",
    ExploreTool.PARAMETER_SWEEP: "predictive curve",
}
