// What Python may call. `onNode` answers null for a node that has left the page.

const onNode =
  (action) =>
  (id, ...rest) =>
    nodeOf(id) ? (action(nodeOf(id), ...rest) ?? true) : null;

const calls = {
  observe,
  closedRoots,
  pulse,
  effects,
  stopWatching,
  releaseAim,
  showsText,
  wasShown,
  finishedRequests: () => performance.getEntriesByType("resource").map((entry) => entry.name),
  cameUp,
  notices,
  asksPassword,
  countShown,
  readTables,
  focusedField,
  openedField,
  beginEffects,
  watchHands,
  stopWatchingHands,
  beginAction: onNode((element, wish) => ({
    surroundings: surroundings(element, wish.figures),
    ...beginEffects({ ...wish, node: idOf(element) }),
  })),
  ruleOnFrames: (rulings) => monitor()?.sockets.rule(rulings),
  letFramesGo: () => monitor()?.sockets.hold(false),
  headingShown: () => findAll("h1,h2,[role=heading]").filter(isShown).slice(0, 4).map(shownText),
  originOf: onNode(() => self.origin),
  textDigest: () => digestOf(document.body.innerText),
  leave: onNode((element) => void (holds(seenAs(element), focusedElement()) && focusedElement().blur())),
  passwords: () => findAll("input[type=password]").map((field) => field.value),
  isSelector: (selector) => {
    try {
      document.createDocumentFragment().querySelector(selector);
      return true;
    } catch {
      return false;
    }
  },
  blur: () => focusedElement()?.blur?.(),
  focus: onNode((element) => editorOf(element).focus()),
  otherRecord: onNode(otherRecord),
  hasPopup: onNode((element) => (notePopups(), opened.by === element && opened.popups.length > 0)),
  failedLoad,
  reach: onNode(reach),
  takeAim: onNode(takeAim),
  describeOverlay: onNode(describeOverlay),
  openersOf: onNode(openersOf),
  readValue: onNode(readValue),
  beginTyping: onNode(beginTyping),
  setValue: onNode(setValue),
  listOptions: onNode(listOptions),
  chooseOptions: onNode(chooseOptions),
  listChoices: onNode(listChoices),
  beginList,
  buttonsOpened,
  kindOf: onNode(kindOf),
  readChoice: onNode(readChoice),
  handleOf: onNode(handleOf),
  buttonsBeside: onNode(buttonsBeside),
  ...Object.fromEntries(
    WIDGETS.flatMap((widget) => Object.entries(widget.calls ?? {})).map(([name, call]) => [name, onNode(call)]),
  ),
};

// The calls that nearly always come next, and only read. Their answers go along with this one's, to save round trips.
function likelyNext([name, first], answer) {
  const about = (element, ...readings) => {
    const fits = {
      listOptions: element?.localName === "select",
      readValue: element && checkedState(element) !== undefined,
      kindOf: element && takesValue(roleOf(element)),
    };
    return readings.filter((reading) => fits[reading]).map((reading) => [reading, idOf(element)]);
  };
  if (name === "pulse") return answer.busy || answer.requests || answer.timers ? [] : first.ahead;
  if (name === "observe" && first.only && answer.controls?.length === 1)
    return about(nodeOf(answer.controls[0].node), "listOptions", "readValue", "kindOf");
  if (name === "beginAction" || name === "releaseAim") return about(since.element, "readValue", "kindOf");
  if (name === "reach") return about(nodeOf(first), "listOptions");
  return name === "showsText" && !answer ? [["notices"]] : [];
}

function answersAhead(request, answer) {
  try {
    return likelyNext(request, answer).flatMap((next) => {
      const ahead = calls[next[0]](...next.slice(1)) ?? null;
      return [[next, ahead], ...answersAhead(next, ahead)];
    });
  } catch {
    return []; // If it is asked for, it fails then.
  }
}

// Some old libraries give arrays a `toJSON` that turns them into text.
function toJson(answer) {
  const { toJSON } = Array.prototype;
  delete Array.prototype.toJSON;
  const text = JSON.stringify(answer ?? null);
  if (toJSON) Array.prototype.toJSON = toJSON;
  return text;
}

const probe = {
  // Answers nothing if the call is in a part that has not been loaded.
  async call(request) {
    const [name, ...args] = JSON.parse(request);
    if (!calls[name]) return "";
    forgetFacts();
    const begun = calls[name](...args);
    const answer = (begun?.then ? await begun : begun) ?? null;
    return toJson([answer, answersAhead([name, ...args], answer)]);
  },
  element(id) {
    forgetFacts();
    return nodeOf(id) && (nodeOf(id).type === "file" ? nodeOf(id) : seenAs(nodeOf(id)));
  },
  idOf,
};
