// How one chance, or the lack of any, is told in either form of chart.

import { prose } from "./dom.js";
import { captioned, say } from "./messages.js";

export const exactly = (chance) => (chance.fraction ? `${chance.percent} (${chance.fraction})` : chance.percent);

export const why = ({ code, message }) =>
  code === "refused" ? say("Refused: {cause}", { cause: message }) : prose(message);

/** The whole of a label, which may be cut, and its description. */
export const titleOf = ({ label, description }) => (description ? captioned(label, description) : label);
