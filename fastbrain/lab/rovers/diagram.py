"""A rover's gates, as Graphviz source."""

import graphviz

from fastbrain.lab.arrays import Integers
from fastbrain.lab.rovers.brain import MOTOR_BITS, SENSOR_BITS, inputs_used, steering_gates
from fastbrain.views import theme

_NAMES = ("right ray", "front ray", "left ray", "turn right", "go straight", "turn left")
# By truth table, with a and b for the bits that the gate reads.
FORMULAS = (
    *("false", "not ({a} or {b})", "{b} and not {a}", "not {a}"),
    *("{a} and not {b}", "not {b}", "{a} xor {b}", "not ({a} and {b})"),
    *("{a} and {b}", "not ({a} xor {b})", "{b}", "{b} or not {a}"),
    *("{a}", "{a} or not {b}", "{a} or {b}", "true"),
)


def gate_diagram(gates: Integers) -> str:
    shown = steering_gates(gates)
    bits = {*SENSOR_BITS, *MOTOR_BITS, *(bit for index in shown for bit in inputs_used(gates[index]))}
    caption = (
        f"\\nRover brain: the {len(shown)} of {len(gates)} gates on a path to a motor\\n"
        "Boxes are gates and circles are bits. A bit that no gate writes stays 0."
    )
    graph = graphviz.Digraph(
        graph_attr={
            "label": caption,
            "fontname": theme.FONT,
            "pad": "0.2",
            "ranksep": "0.35",
        },
        node_attr={"fontname": theme.FONT, "style": "filled", "fillcolor": theme.PAPER, "color": theme.MUTED},
        edge_attr={"color": theme.MUTED, "arrowsize": "0.7"},
    )
    for bit in sorted(bits):
        if bit < len(_NAMES):
            colour = theme.ORANGE if bit in SENSOR_BITS else theme.GREEN
            graph.node(f"b{bit}", f"b{bit}\\n{_NAMES[bit]}", color=colour, fillcolor=colour + "40")
        else:
            graph.node(f"b{bit}", f"b{bit}", shape="circle", margin="0.02")
    for index in shown:
        first, second, table, *targets = gates[index].tolist()
        formula = FORMULAS[table].format(a=f"b{first}", b=f"b{second}")
        graph.node(f"g{index}", formula, shape="box", color=theme.BLUE, fillcolor=theme.BLUE + "28")
        graph.edges((f"b{bit}", f"g{index}") for bit in inputs_used(gates[index]))
        graph.edges((f"g{index}", f"b{bit}") for bit in sorted(bits.intersection(targets)))
    return str(graph.source)
