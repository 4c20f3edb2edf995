"""An environment of your own: keep a room at 21 degrees. In this folder, run:

fastbrain evolve --task thermostat:Thermostat-v0
"""

import gymnasium
import numpy as np


class Thermostat(gymnasium.Env):
    """Action 0 cools and action 1 warms. Each step earns 1 if it ends within a degree of the target."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 5}  # noqa: RUF012

    def __init__(self, target=21.0, render_mode=None):
        self.target = target
        self.render_mode = render_mode
        self.observation_space = gymnasium.spaces.Box(0, 50, shape=(1,))
        self.action_space = gymnasium.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        # Draw only on self.np_random, so that a seed repeats.
        self.degrees = self.target + self.np_random.uniform(-4, 4)
        return np.float32([self.degrees]), {}

    def step(self, action):
        self.degrees += 0.5 if action == 1 else -0.5
        reward = float(abs(self.degrees - self.target) < 1)
        return np.float32([self.degrees]), reward, False, False, {}

    def render(self):
        """A red thermometer, against a green band that marks the target."""
        picture = np.full((200, 120, 3), 255, np.uint8)
        picture[80:120] = 190, 230, 190
        top = np.clip(round(100 - 20 * (self.degrees - self.target)), 0, 199)
        picture[top:, 50:70] = 210, 40, 40
        return picture


gymnasium.register("Thermostat-v0", Thermostat, max_episode_steps=20, reward_threshold=16)
