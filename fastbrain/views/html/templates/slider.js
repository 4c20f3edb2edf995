// Shows the step that the slider names, and gives its caption to a screen reader.
const slider = document.getElementById("slider");
const slides = document.querySelectorAll("#slides figure");

function showStep() {
  const wanted = slides[slider.valueAsNumber - 1];
  const { scrollLeft } = document.querySelector("#slides figure:not([hidden]) .picture");
  slides.forEach(slide => { slide.hidden = slide !== wanted; });
  wanted.querySelector(".picture").scrollLeft = scrollLeft;
  slider.setAttribute("aria-valuetext", wanted.querySelector("figcaption").textContent);
}

slider.addEventListener("input", showStep);
showStep();
