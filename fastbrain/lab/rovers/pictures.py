"""One life of a rover as a GIF, and its gates as Graphviz source."""

import graphviz
from PIL import Image, ImageDraw

from fastbrain.lab.arrays import Integers
from fastbrain.lab.rovers.brain import MOTOR_BITS, SENSOR_BITS, inputs_used, steering_gates
from fastbrain.lab.rovers.driving import HEIGHT, OBSTACLES, RADIUS, SENSOR_TURNS, STEPS, WIDTH, course
from fastbrain.views import theme
from fastbrain.views.animation.gif import font, gif_bytes

_SCALE = 2
_CAPTION_HEIGHT = 30
_TICKS_PER_FRAME = 6
_NAMES = ("right ray", "front ray", "left ray", "turn right", "go straight", "turn left")
# By truth table, with a and b for the bits that the gate reads.
FORMULAS = (
    *("false", "not ({a} or {b})", "{b} and not {a}", "not {a}"),
    *("{a} and not {b}", "not {b}", "{a} xor {b}", "not ({a} and {b})"),
    *("{a} and {b}", "not ({a} xor {b})", "{b}", "{b} or not {a}"),
    *("{a}", "{a} or not {b}", "{a} or {b}", "true"),
)


def rover_gif(poses: Integers) -> bytes:
    last = len(poses) - 1
    frames = (_frame(poses[: tick + 1]) for tick in [*range(0, last, _TICKS_PER_FRAME), last])
    return gif_bytes(frames, 50, (theme.PAPER, theme.RED, theme.GREEN, theme.BLUE, theme.FAINT))


def _frame(poses: Integers) -> Image.Image:
    image = Image.new("RGB", (WIDTH * _SCALE, HEIGHT * _SCALE + _CAPTION_HEIGHT), theme.PAPER)
    pen = ImageDraw.Draw(image)
    world = course()
    pen.rectangle((0, 0, WIDTH * _SCALE - 1, HEIGHT * _SCALE), outline=theme.INK, width=2)
    for left, top, side in OBSTACLES:
        pen.rectangle([_SCALE * edge for edge in (left, top, left + side, top + side)], fill=theme.MUTED)
    pen.line((poses[:, :2] * _SCALE).ravel().tolist(), fill=theme.FAINT, width=2)
    x, y, heading = poses[-1].tolist()
    for bit, turn in enumerate(SENSOR_TURNS):
        direction = (heading + turn) % len(STEPS)
        dx, dy = STEPS[direction]
        length = int(world.ray_steps[x, y, direction])
        colour = theme.RED if world.senses[x, y, heading] >> bit & 1 else theme.GREEN
        pen.line([_SCALE * end for end in (x, y, x + dx * length, y + dy * length)], fill=colour, width=2)
    pen.circle((x * _SCALE, y * _SCALE), RADIUS * _SCALE, fill=theme.BLUE)
    baseline = image.height - 10
    caption = f"Tick {len(poses) - 1}{': crashed' if world.fatal[x, y] else ''}"
    pen.text((8, baseline), caption, theme.INK, font(14), "ls")
    pen.text((image.width - 110, baseline), "clear ray", theme.GREEN, font(14), "rs")
    pen.text((image.width - 8, baseline), "blocked ray", theme.RED, font(14), "rs")
    return image


def gate_diagram(gates: Integers) -> str:
    shown = steering_gates(gates)
    bits = {*SENSOR_BITS, *MOTOR_BITS, *(bit for index in shown for bit in inputs_used(gates[index]))}
    caption = (
        f"\\nRover brain: the {len(shown)} of {len(gates)} gates on a path to a motor\\n"
        "Boxes are gates and circles are bits. A bit that no gate writes stays 0."
    )
    graph = graphviz.Digraph(
        graph_attr={"label": caption, "fontname": theme.FONT, "pad": "0.2", "ranksep": "0.35"},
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
