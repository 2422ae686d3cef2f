// Saves a lab's pictures as they look now, as a file that needs no style sheet.

const SVG = "http://www.w3.org/2000/svg";
const PAINT = [
  ...["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray"],
  ...[
    "filter",
    "stroke-linecap",
    "stroke-linejoin",
    "opacity",
    "overflow",
    "paint-order",
    "white-space",
  ],
  ...["font-family", "font-size", "font-weight", "text-anchor", "text-decoration"],
];
const PNG_SCALE = 3;

/**
 * @param {string} filename
 * @param {Blob} content
 */
export function download(filename, content) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {Element} element
 * @param {object} attributes
 */
function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** @param {Element} layer */
function selfContained(layer) {
  const copy = /** @type {Element} */ (layer.cloneNode(true));
  const copies = [copy, ...copy.querySelectorAll("*")];
  [layer, ...layer.querySelectorAll("*")].forEach((original, index) => {
    const style = getComputedStyle(original);
    copies[index].removeAttribute("class");
    for (const name of PAINT) copies[index].setAttribute(name, style.getPropertyValue(name));
  });
  return copy;
}

/** @param {Element} words */
function asSvgText(words) {
  const style = getComputedStyle(words);
  const text = Object.assign(document.createElementNS(SVG, "text"), {
    textContent: words.textContent,
  });
  for (const name of PAINT.slice(-5)) text.setAttribute(name, style.getPropertyValue(name));
  return withAttributes(text, { fill: style.color, dy: "1em", style: "white-space: pre" });
}

/**
 * The charts, the bar, the formulas and the headline, each where it stands.
 * @param {HTMLElement} stage
 */
function flatten(stage) {
  const origin = stage.getBoundingClientRect();
  const scale = stage.offsetWidth / origin.width;
  const [width, height] = [stage.offsetWidth, stage.offsetHeight];
  const picture = withAttributes(document.createElementNS(SVG, "svg"), {
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
  });
  const fill = getComputedStyle(stage).backgroundColor;
  picture.append(withAttributes(document.createElementNS(SVG, "rect"), { width, height, fill }));
  const parts =
    ".fw-chart > svg, .fw-figure > svg, .fw-inset, .fw-formula > span, .fw-headline > *";
  for (const part of stage.querySelectorAll(parts)) {
    const box = part.getBoundingClientRect();
    const [x, y] = [(box.left - origin.left) * scale, (box.top - origin.top) * scale];
    const copy = part instanceof SVGElement ? selfContained(part) : asSvgText(part);
    picture.append(withAttributes(copy, { x, y }));
  }
  return { width, height, markup: new XMLSerializer().serializeToString(picture) };
}

/**
 * @param {HTMLElement} stage
 * @param {"svg" | "png"} format
 */
export async function savePicture(stage, format) {
  const { width, height, markup } = flatten(stage);
  if (format === "svg") return download("lab.svg", new Blob([markup], { type: "image/svg+xml" }));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(markup)}`;
  await image.decode();
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: width * PNG_SCALE, height: height * PNG_SCALE });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((png) => png && download("lab.png", png));
}
