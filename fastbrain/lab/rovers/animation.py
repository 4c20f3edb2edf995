"""One life of a rover, as a GIF."""

from PIL import Image, ImageDraw

from fastbrain.lab.arrays import Integers
from fastbrain.lab.rovers.course import HEIGHT, OBSTACLES, RADIUS, SENSOR_TURNS, STEPS, WIDTH, course
from fastbrain.views import theme
from fastbrain.views.animation.gif import font, gif_bytes

_SCALE, _CAPTION_HEIGHT, _TICKS_A_FRAME = 2, 30, 6


def rover_gif(poses: Integers) -> bytes:
    last = len(poses) - 1
    frames = (_frame(poses[: tick + 1]) for tick in [*range(0, last, _TICKS_A_FRAME), last])
    return gif_bytes(frames, 50, (theme.PAPER, theme.RED, theme.GREEN, theme.BLUE, theme.FAINT))


def _frame(poses: Integers) -> Image.Image:
    image = Image.new("RGB", (WIDTH * _SCALE, HEIGHT * _SCALE + _CAPTION_HEIGHT), theme.PAPER)
    pen, world = ImageDraw.Draw(image), course()
    pen.rectangle((0, 0, WIDTH * _SCALE - 1, HEIGHT * _SCALE), outline=theme.INK, width=2)
    for left, top, side in OBSTACLES:
        pen.rectangle([_SCALE * edge for edge in (left, top, left + side, top + side)], fill=theme.MUTED)
    pen.line((poses[:, :2] * _SCALE).ravel().tolist(), fill=theme.FAINT, width=2)
    x, y, heading = poses[-1].tolist()
    for bit, turn in enumerate(SENSOR_TURNS):
        direction = (heading + turn) % len(STEPS)
        (dx, dy), length = STEPS[direction], int(world.ray_steps[x, y, direction])
        colour = theme.RED if world.senses[x, y, heading] >> bit & 1 else theme.GREEN
        pen.line([_SCALE * end for end in (x, y, x + dx * length, y + dy * length)], fill=colour, width=2)
    pen.circle((x * _SCALE, y * _SCALE), RADIUS * _SCALE, fill=theme.BLUE)
    baseline = image.height - 10
    caption = f"Tick {len(poses) - 1}{': crashed' if world.fatal[x, y] else ''}"
    pen.text((8, baseline), caption, theme.INK, font(14), "ls")
    pen.text((image.width - 110, baseline), "clear ray", theme.GREEN, font(14), "rs")
    pen.text((image.width - 8, baseline), "blocked ray", theme.RED, font(14), "rs")
    return image
