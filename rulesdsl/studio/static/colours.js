// Colours for outcomes. None relies on telling red from green, and neighbours also differ in lightness.

/** A ladder's better half is blue, and the rest goes from sand to burnt orange. */
const BETTER = ["#2a6db8", "#8bbde3"];
const WORSE = ["#ecd9a0", "#ec9447", "#b84a14"];
/** From low to high, along viridis (van der Walt and Smith). */
const NUMBERS = ["#5b3d99", "#31688e", "#21918c", "#5ec962", "#f1e025"];
/** Okabe and Ito's palette, for what has no order. */
const CHOICES = ["#0072b2", "#e69f00", "#56b4e9", "#d55e00", "#f0e442", "#009e73", "#cc79a7", "#8a8a8a"];
const FLAGS = ["#2a6db8", "#ec9447"];

const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

function along(stops, place, count) {
  const at = (place / Math.max(1, count - 1)) * (stops.length - 1);
  const [from, to] = [Math.floor(at), Math.ceil(at)].map((stop) => channels(stops[stop]));
  return from.map((channel, index) => Math.round(channel + (to[index] - channel) * (at % 1)));
}

/** Past the palette, hues a golden angle apart, dark and pale by turns: no two are the same. */
function further(place) {
  const [middle, reach] = place % 2 ? [200, 45] : [95, 65];
  return [0, 1, 2].map((third) => Math.round(middle + reach * Math.cos(place * 2.39996 - (third * 2 * Math.PI) / 3)));
}

function pick(scale, place, count) {
  if (scale === "flag" || (scale === "ladder" && count === 2)) return channels(FLAGS[place]);
  if (scale === "choice") return place < CHOICES.length ? channels(CHOICES[place]) : further(place);
  if (scale === "number") return along(NUMBERS, place, count);
  const half = Math.floor(count / 2);
  return place < half ? along(BETTER, place, half) : along(WORSE, place - half, count - half);
}

/** The style of one outcome's mark: its colour, and black or white to write on it. */
export function paint(scale, place, count) {
  const colour = pick(scale, place, count);
  const [red, green, blue] = colour.map((channel) => (channel / 255) ** 2.2);
  const light = 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18;
  return { backgroundColor: `rgb(${colour.join(" ")})`, color: light ? "#000" : "#fff" };
}

/** The style of a box whose edge has the colour of a roll's outcome. */
export const edgeOf = ({ scale, place, count }) => ({ borderLeftColor: paint(scale, place, count).backgroundColor });
