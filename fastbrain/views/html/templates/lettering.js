// A diagram is shown whole at any width. As it shrinks, its lettering keeps a size that can be read.
// Once that would hide the arrows, only the sensors and motors keep their labels.
const LEAST_PIXELS = 9, MOST_GROWTH = 1.7;
const PAPER_PIXELS = 840; // More than a page is wide, since print is sharper than a screen.
const diagrams = document.querySelectorAll(".picture svg");

function letter(svg, width = svg.clientWidth) {
  if (!svg.clientWidth) return; // It is hidden.
  const pixelsPerUnit = svg.querySelector("g").getScreenCTM().a * width / svg.clientWidth;
  for (const text of svg.querySelectorAll("text")) {
    text.style.fontSize = `${Math.max(text.getAttribute("font-size"), LEAST_PIXELS / pixelsPerUnit)}px`;
  }
  for (const name of svg.querySelectorAll("text[font-weight=bold]")) { // Graphviz places these by their left ends.
    const box = name.parentElement.querySelector("path").getBBox();
    name.setAttribute("x", box.x + box.width / 2);
    name.setAttribute("text-anchor", "middle");
  }
  const picture = svg.parentElement, least = parseFloat(picture.style.getPropertyValue("--least"));
  picture.classList.toggle("small", least > width + 1);
  picture.classList.toggle("tiny", least > width * MOST_GROWTH);
  picture.closest("section").querySelector(".enlarge").hidden = least <= picture.clientWidth + 1;
}

const letterAll = width => diagrams.forEach(svg => letter(svg, width));
const observer = new ResizeObserver(changes => changes.forEach(({ target }) => letter(target.firstElementChild)));
diagrams.forEach(svg => observer.observe(svg.parentElement));
addEventListener("change", () => letterAll());
addEventListener("beforeprint", () => { observer.disconnect(); letterAll(PAPER_PIXELS); });
addEventListener("afterprint", () => diagrams.forEach(svg => observer.observe(svg.parentElement)));
letterAll();
