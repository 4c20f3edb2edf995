// Plays the recorded mazes on the canvases, and lights the last mouse's neurons.
const { scenes, milliseconds, rest, tiles } = JSON.parse(document.getElementById("animation").textContent);
const [FLOOR, WALL, TRAIL, START] = tiles;
const [pause, scrubber] = ["pause", "scrubber"].map(id => document.getElementById(id));
const figures = document.querySelectorAll("#mice figure");
const neurons = document.querySelectorAll("#circuit .node");
const moments = scenes.flatMap(episodes => Array.from(
  { length: episodes[0].frames.length + rest }, (_, index) => [episodes, Math.min(index, episodes[0].frames.length - 1)]));

function paint(canvas, { walls, start, cheeses, frames }, index) {
  const cell = Math.max(1, Math.floor(720 / Math.max(walls.length, walls[0].length)));
  [canvas.width, canvas.height] = [walls[0].length * cell, walls.length * cell];
  const pen = canvas.getContext("2d"), radius = Math.max(cell * 0.75, canvas.width / 45);
  const tile = (colour, [row, column]) => {
    pen.fillStyle = colour;
    pen.fillRect(column * cell, row * cell, cell, cell);
  };
  const shape = (colour, [row, column], trace) => {
    pen.setTransform(radius, 0, 0, radius, (column + 0.5) * cell, (row + 0.5) * cell);
    pen.fillStyle = colour;
    pen.fill(new Path2D(trace));
  };
  const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
  pen.fillStyle = FLOOR;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  walls.forEach((line, row) => [...line].forEach((wall, column) => wall === "1" && tile(WALL, [row, column])));
  frames.slice(0, index + 1).forEach(({ steps }) => steps.forEach(step => tile(TRAIL, step)));
  tile(START, start);
  cheeses.forEach(cheese => shape("#e6a800", cheese, "M-1.2 1H1.2L0.8 -1Z"));
  shape("#cc79a7", frames[index].mouse, disc(-0.8, -0.8, 0.55) + disc(0.8, -0.8, 0.55));
  shape("#1f2933", frames[index].mouse, disc(0, 0, 0.9));
}

function show() {
  const [episodes, index] = moments[scrubber.valueAsNumber];
  episodes.forEach((episode, mouse) => {
    paint(figures[mouse].querySelector("canvas"), episode, index);
    figures[mouse].querySelector("output").textContent = episode.frames[index].words;
  });
  const fired = episodes.at(-1).frames[index].fired.map(number => `neuron${number}`);
  neurons.forEach(neuron => neuron.classList.toggle("lit", fired.includes(neuron.dataset.id)));
}

let playing;
function play(wanted) {
  playing = wanted;
  pause.textContent = playing ? "Pause" : "Play";
}

scrubber.max = moments.length - 1;
scrubber.addEventListener("input", () => { play(false); show(); });
pause.addEventListener("click", () => play(!playing));
// Paper gets the end of one maze, with its whole trail: the first that the last mouse wins, if it wins any.
addEventListener("beforeprint", () => {
  const isWon = ({ cheeses, frames }) => cheeses.some(cheese => `${cheese}` === `${frames.at(-1).mouse}`);
  const scene = scenes.find(episodes => isWon(episodes.at(-1))) ?? scenes[0];
  scrubber.value = moments.findLastIndex(([episodes]) => episodes === scene);
  play(false);
  show();
});
setInterval(() => {
  if (!playing) return;
  scrubber.value = (scrubber.valueAsNumber + 1) % moments.length;
  show();
}, milliseconds);
play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
show();
