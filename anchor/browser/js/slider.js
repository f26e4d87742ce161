// A number that is moved and not typed: a slider, or a spinner with no text field.

const isRange = (element) => element.matches("input[type=range]");
const isSlider = (element) =>
  isRange(element) || (element.matches("[role=slider],[role=spinbutton]") && !element.matches(FIELDS));

function numberIn(element, ...names) {
  const text = names.map((name) => attr(element, name)).find(Boolean);
  return text && Number.isFinite(Number(text)) ? Number(text) : null;
}

function positionOf(slider) {
  const now = numberIn(slider, "aria-valuenow") ?? (isRange(slider) ? Number(slider.value) : null);
  const [least, most] = [numberIn(slider, "aria-valuemin"), numberIn(slider, "aria-valuemax")];
  // Some thumbs give their place on the track as their value. Where that is the value too, the sum changes nothing.
  const isPlace = [slider.style.left, slider.style.bottom].some(
    (place) => place.endsWith("%") && Math.abs(parseFloat(place) - now) < 1e-4,
  );
  if (!isPlace || [now, least, most].includes(null)) return now;
  return Number((least + (now * (most - least)) / 100).toPrecision(12));
}

// "Volume" for a slider whose label reads "Volume: 35".
function labelLessPosition(slider, label) {
  const [, words, number] = (isSlider(slider) && label.match(/^(.*\p{L}.*?):? (-?[\d.]+) ?%?$/u)) || [];
  return words && Number(number) === positionOf(slider) ? words : "";
}

function readSlider(element) {
  const seen = seenAs(element);
  const isUpright = attr(element, "aria-orientation") === "vertical";
  const lengthOf = (node) => node.getBoundingClientRect()[isUpright ? "height" : "width"];
  const track = attr(element, "role") === "slider" && ancestor(seen, (node) => lengthOf(node) > 3 * lengthOf(seen));
  return {
    now: positionOf(element),
    least: numberIn(element, "aria-valuemin", "min"),
    most: numberIn(element, "aria-valuemax", "max"),
    native: isRange(element),
    readonly: attr(element, "aria-readonly") === "true",
    upright: isUpright,
    reversed: !isUpright && styleOf(seen).direction === "rtl",
    length: track ? lengthOf(track) : 0,
  };
}

// The slider that a number box belongs to: the only other field near it, with the same limits and value.
function sliderOfBox(box) {
  if (box.type !== "number") return null;
  const around = ancestor(parentOf(box), (node) => node.querySelectorAll(FIELDS).length > 1);
  const others = [...(around?.querySelectorAll(FIELDS) ?? [])].filter((field) => field !== box);
  const isSame = (key) => box[key] !== "" && box[key] === others[0][key];
  return others.length === 1 && isRange(others[0]) && ["min", "max", "value"].every(isSame) ? others[0] : null;
}

// What a range input would round a value to, tried on a copy.
const roundedBy = (input, value) => ({ now: Number(Object.assign(input.cloneNode(), { value }).value) });

// A thumb follows the pointer in the next frame.
const drawnPosition = (slider) => nextFrames().then(() => ({ now: positionOf(slider) }));

WIDGETS.push({
  kind: "slider",
  is: isSlider,
  // A range input may be clipped away inside a drawn thumb.
  standIn: (field) =>
    isRange(field) && isRendered(field) && (!isShown(field) || styleOf(field).clip !== "auto")
      ? ancestor(parentOf(field), isShown)
      : null,
  editor: (element) => (isSlider(element) ? element : null),
  read: (element) => ({
    value: String(positionOf(element) ?? ""),
    language: "en",
    sent: [element.value ?? ""].filter(Boolean),
  }),
  calls: { readSlider, roundedBy, drawnPosition },
});
