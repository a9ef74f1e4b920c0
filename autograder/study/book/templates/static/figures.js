// A figure's controls choose among frames that were drawn when the book was built.

for (const figure of document.querySelectorAll(".drawn.moving")) {
  const frames = JSON.parse(figure.querySelector("script").textContent);
  const controls = [...figure.querySelectorAll("input, select")];
  const starts = controls.map((control) => control.value);
  const stage = figure.querySelector(".frame");
  const loaded = new Map();
  const setting = () => controls.map((control) => control.value).join();

  // Making a frame's elements is what fetches its pictures.
  function load(key) {
    if (!loaded.has(key)) {
      loaded.set(key, Object.assign(document.createElement("div"), { innerHTML: frames[key] }));
    }
    return loaded.get(key);
  }

  // Those that one control can reach from here, so that no move has to wait for the network.
  function loadNeighbours() {
    const here = setting().split(",");
    for (const key in frames) {
      if (key.split(",").filter((stop, i) => stop !== here[i]).length <= 1) load(key);
    }
  }

  function label(slider) {
    const stop = JSON.parse(slider.dataset.stops)[slider.value];
    slider.nextElementSibling.textContent = stop;
    slider.setAttribute("aria-valuetext", stop);
  }

  async function show(moved) {
    if (!(setting() in frames)) {
      controls.forEach((control, i) => control === moved || (control.value = starts[i]));
    }
    figure.querySelectorAll("input").forEach(label);
    const key = setting();
    const frame = load(key);
    await Promise.allSettled([...frame.querySelectorAll("img")].map((image) => image.decode()));
    if (key !== setting()) return; // The control has moved on meanwhile.
    stage.replaceChildren(frame);
    loadNeighbours();
  }

  figure.querySelectorAll("input").forEach(label);
  figure.addEventListener("input", (event) => show(event.target));
  figure.addEventListener("submit", (event) => event.preventDefault());
  figure.addEventListener("pointerenter", loadNeighbours);
  figure.addEventListener("focusin", loadNeighbours);
  figure.closest("details")?.addEventListener("toggle", loadNeighbours);
}
