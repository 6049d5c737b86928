// The buttons under each figure.
function download(blob, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
}

function asPng(blob, name) {
  const image = new Image();
  image.onload = () => {
    const canvas = document.createElement("canvas");
    const scale = Math.min(3, 8000 / Math.max(image.width, image.height));
    canvas.width = scale * image.width;
    canvas.height = scale * image.height;
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    canvas.toBlob((png) => download(png, name));
  };
  image.src = URL.createObjectURL(blob);
}

for (const figure of document.querySelectorAll("figure")) {
  const svg = figure.querySelector("svg");
  // Taken now, before the other scripts mark what the reader has chosen.
  const file = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  const tools = figure.appendChild(document.createElement("div"));
  tools.className = "tools";
  const add = (label, action) => {
    const button = tools.appendChild(document.createElement("button"));
    button.textContent = label;
    button.onclick = action;
  };
  if (svg.getAttribute("width") > 600) add("Zoom", () => figure.classList.toggle("zoomed"));
  add("Save SVG", () => download(file, `${figure.dataset.name}.svg`));
  add("Save PNG", () => asPng(file, `${figure.dataset.name}.png`));
}
