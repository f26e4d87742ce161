// Lists the controls of a frame, from a fixed list of attributes, as one JSON string.

const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
const MENUS = "nav,[role=navigation],[role=menu],[role=menubar],[role=tablist]";
const NAVIGATION = "nav,aside,header,[role=navigation],[role=tablist],[role=menubar]";
const DROP_DOWNS = "[role=combobox],[aria-haspopup],[role=listbox]";
const COLLAPSED = "[aria-expanded=false],[aria-haspopup=menu]:not([aria-expanded]),details:not([open]) > summary";
const RULES = ["autocomplete", "inputmode", "maxlength", "minlength", "pattern"];
const MOST_OPTIONS = 300;
// Reading style sheets for names is slow.
const MOST_WITH_ALIASES = 400;

// A widget measures or composes text in it.
const SCRATCH_FIELD = "textarea[aria-hidden=true][readonly]";

function isClickable(element) {
  if (element.onclick || element.hasAttribute("onclick")) return element !== document.body;
  if (element.matches("label,option,html,body") || element.ownerSVGElement) return false;
  const parent = parentOf(element);
  if (styleOf(element).cursor === "pointer") return !parent || styleOf(parent).cursor !== "pointer";
  return attr(element, "tabindex") === "0" && element.childElementCount < 4;
}

const isFixed = (element) => styleOf(element).position === "fixed";

// While a modal is open, only the controls in front of it can be meant.
function frontLayerTest() {
  const modal = findAll("dialog:modal").pop();
  if (modal) return (element) => holds(modal, element);
  const veil = ancestor(elementAt(2, innerHeight / 2), (node) => {
    const box = isFixed(node) && node.getBoundingClientRect();
    return box && box.width >= innerWidth * 0.95 && box.height >= innerHeight * 0.95;
  });
  if (!veil) return () => true;
  const front = ancestor(elementAt(innerWidth / 2, innerHeight / 2), isFixed);
  return (element) => {
    if (holds(veil, element) || (front && holds(front, element))) return true;
    const box = element.getBoundingClientRect();
    const hit = elementAt(box.left + box.width / 2, box.top + box.height / 2);
    return !!hit && holds(element, hit);
  };
}

const formOf = (element) => (element.form instanceof HTMLFormElement ? element.form : ancestor(element, "form"));
const addressOf = (text) =>
  !text || /^(#!?$|javascript:)/i.test(text)
    ? ""
    : URL.canParse(text, document.baseURI)
      ? new URL(text, document.baseURI).href
      : "";
const isSubmit = (element) =>
  element.matches("button,input") && /^(submit|image)$/.test(element.type) && !!element.form;
const isDisabled = (element) => element.matches(":disabled") || !!ancestor(element, "[aria-disabled=true]");
const fieldsOf = remembered((box) => [...box.querySelectorAll(FIELDS)].filter((field) => roleOf(field) !== "button"));

const buttonsOf = remembered((record) => [...record.querySelectorAll("a,button,[role=button]")]);

// Where a form goes, and the hidden word that tells the server what to do with it.
function purposeOf(form, element) {
  const address =
    addressOf(attr(element, "formaction") || attr(form, "action")).split(/[?#]/)[0] || `#${attr(form, "id")}`;
  const operation = isSubmit(element) && operationOf(form);
  return operation ? `${address}?${operation.name}=${operation.value}` : address;
}

const OPERATION_FIELD = new RegExp(`^_?${WORDS.operation_fields}$`, "i");
const operationOf = remembered((form) =>
  [...form.querySelectorAll("input[type=hidden]")].find(
    (field) =>
      OPERATION_FIELD.test(field.name) &&
      /^[a-z_-]{1,40}$/i.test(field.value),
  ),
);

function checkedState(element) {
  // A switch that no form will send may keep its true state in the attribute alone.
  const isScripted = element.matches("[role=switch][aria-checked]") && !attr(element, "name");
  if (element.matches("input[type=checkbox],input[type=radio]") && !isScripted) return element.checked;
  const state = attr(element, "aria-checked") || attr(element, "aria-pressed");
  return state ? state === "true" : undefined;
}

function optionsOf(element, role) {
  if (element.localName === "select")
    return [...element.options].slice(0, MOST_OPTIONS).map((option) => tidy(option.label));
  return role === "group"
    ? findAll("input[type=radio],input[type=checkbox],[role=radio]", element)
        .filter((box) => !isTwin(box))
        .map(nameOf)
    : [];
}

// A field alone in a table cell goes by its column.
const headedCell = (element) => !!columnOf(element) && fieldsOf(element.closest(CELLS)).length === 1;

function labelBeside(element, role) {
  if (takesValue(role) && headedCell(element)) return columnOf(element);
  if (role === "textbox" && isCodeEditor(element)) return textBeforeEditor(seenAs(element));
  const standIn = standInFor(element);
  const from = standIn && precedes(standIn, element) ? standIn : outlineOf(element);
  const near = nearbyText(from, role) || (from !== standIn && from !== element ? nearbyText(element, role) : "");
  return labelLessPosition(element, near) || near || (takesValue(role) && !attr(element, "placeholder") ? ownHeading(parentOf(element)) : "");
}

// What else a person may call a field: its label less the help, the words just before it, or a box's column.
function secondName(field, role, name) {
  if (role === "checkbox") return withoutHelp(field, name) || (headedCell(field) ? columnOf(field) : "");
  if (role === "textbox" && name && !labelOf(field) && isCodeEditor(field)) return textBeforeEditor(seenAs(field));
  const before =
    name && role !== "radio" && field.previousSibling?.nodeType === Node.TEXT_NODE
      ? tidy(field.previousSibling.data)
      : "";
  return withoutHelp(field, name) || (before.endsWith(":") && before !== name ? before.slice(0, 80) : "");
}

const wrapperTitle = (element) =>
  element.parentElement && !hasSeveralChildren(element.parentElement) ? attr(element.parentElement, "title") : "";

function outerNamesake(element, name) {
  const outer = element.parentElement?.closest(CONTROLS);
  return outer && name && nameOf(outer) === name ? outer : null;
}

// The words in a stand-in are its value. They name it only if nothing else does.
function fieldName(element, role, standIn) {
  if (role === "textbox" && !roleOf(element)) return askWidgets("name", element) ?? "";
  if (nameOf(element) || !standIn) return nameOf(element);
  const isItsValue = takesValue(role) && nameOf(standIn) === textOf(standIn).slice(0, LONGEST_NAME);
  return isItsValue && (role === "textbox" || labelBeside(element, role)) ? "" : nameOf(standIn);
}

function describe(element, role, inFront) {
  const standIn = standInFor(element);
  const seen = standIn || element;
  const form = formOf(element);
  const record = recordOf(seen);
  const isField = takesValue(role) || role === "checkbox" || role === "radio";
  const name = role === "group" ? groupName(element) : fieldName(element, role, standIn);
  const peers = role === "group" ? [] : isField ? (form ? fieldsOf(form) : []) : record ? buttonsOf(record) : [];
  const hidden = !isShown(seen) && !(role === "file" && isRendered(parentOf(element)));
  // A button may only be the look of the link around it.
  const href = attr((role === "button" && element.closest("a[href]")) || element, "href");
  const isLoneButton = !record && role !== "link" && !isSubmit(element);
  const control = {
    node: idOf(element),
    role,
    name,
    bare: isField ? "" : wordsBesideIcon(element, name),
    hidden,
    near: hasLetters(name) || !(isField || isLoneButton) ? "" : labelBeside(element, role),
    hint: tidy(
      attr(seen, "placeholder") ||
        attr(seen, "data-placeholder") ||
        attr(seen, "aria-placeholder") ||
        attr(element, "title") ||
        wrapperTitle(element) ||
        (name || isField ? "" : ligatureIn(element)),
    ),
    // An accessible name can differ from the words on the button.
    text:
      !takesValue(role) && element.hasAttribute("aria-label")
        ? textOf(element).slice(0, LONGEST_NAME)
        : isField
          ? secondName(element, role, name)
          : "",
    field: attr(element, "name") || attr(element.getRootNode().host || element, "name"),
    id: attr(element, "id"),
    test_id: TEST_IDS.map((name) => attr(element, name)).find(Boolean),
    classes: tidy(attr(element, "class")).slice(0, 80),
    href: href.length > 1 && href[0] === "#" ? href : addressOf(href),
    type:
      element.localName === "input" && role === "textbox"
        ? element.type
        : element.localName === "textarea"
          ? "textarea"
          : "",
    value: !takesValue(role) && element.matches("button,[type=checkbox],[type=radio]") ? attr(element, "value") : "",
    icon: isField ? "" : iconWords(element),
    drawing: isField ? "" : drawingOf(element),
    required: element.required || attr(element, "aria-required") === "true",
    rules: takesValue(role)
      ? RULES.filter((rule) => attr(element, rule))
          .map((rule) => `${rule}=${attr(element, rule)}`)
          .join(" ")
      : "",
    options: optionsOf(element, role),
    form: form ? purposeOf(form, element) : "",
    submit: isSubmit(element),
    section: sectionOf(parentOf(record?.matches(ROWS) || (record && !isField) ? record : element)).slice(0, 80),
    slot: peers.length < 60 && peers.includes(element) ? `${peers.indexOf(element) + 1}/${peers.length}` : "",
    // A tab and the link inside it are one thing to a person. So are a slider and its number box.
    outer: idOf(role === "link" || role === "button" ? outerNamesake(element, name) : sliderOfBox(element)),
    form_node: idOf(form),
    record: idOf(record),
    series:
      record && !ancestor(element, MENUS)
        ? idOf(ancestor(parentOf(record), hasSeveralChildren) || parentOf(record))
        : 0,
    dialog: !!ancestor(element, DIALOGS),
    in_list: !isField && !!record && !ancestor(element, MENUS),
    in_navigation: !!href && !!ancestor(element, NAVIGATION),
    disabled: isDisabled(element),
    covered: !hidden && !inFront(seen),
    collapsed: element.matches(COLLAPSED),
    selected: element.matches(
      "[aria-selected=true],[aria-current]:not([aria-current=false]),[aria-expanded=true],details[open] > summary",
    ),
    checked: checkedState(element),
    ...(role === "textbox" && askWidgets("clues", element)),
  };
  for (const key in control) if (key !== "checked" && (!control[key] || control[key].length === 0)) delete control[key];
  return control;
}

function choiceGroups(controls) {
  const groups = new Set();
  for (const element of controls) {
    if (!element.matches("input[type=radio],input[type=checkbox]") || element.closest("[role=radiogroup],tr")) continue;
    const alike = (node) =>
      [...node.querySelectorAll(`input[type=${element.type}]`)].filter((other) => other.name === element.name);
    let box = element.parentElement;
    for (let depth = 0; box && depth < 4 && alike(box).length < 2; depth++) box = box.parentElement;
    const fieldset = element.closest("fieldset,[role=group]");
    if (fieldset && fieldsOf(fieldset).every((field) => field.type === element.type)) groups.add(fieldset);
    else if (box && element.name && alike(box).length > 1) groups.add(box);
  }
  return groups;
}

function everyControl(wantsRole) {
  const declared = findAll(CONTROLS).filter((element) => !isTwin(element) && !element.matches(SCRATCH_FIELD));
  const roles = new Map(declared.map((element) => [element, roleOf(element)]));
  for (const element of declared) {
    if (!takesValue(roles.get(element)) || !wantsRole(roles.get(element)) || !standInFor(element)) continue;
    for (const part of [standInFor(element), editorOf(element)]) if (part !== element) roles.delete(part);
  }
  if (wantsRole("textbox")) {
    const fields = declared.filter((element) => roleOf(element) === "textbox");
    for (const box of WIDGETS.flatMap((widget) => widget.controls?.(fields) ?? [])) roles.set(box, "textbox");
  }
  if (wantsRole("group")) for (const group of choiceGroups(declared)) roles.set(group, "group");
  if (wantsRole("clickable")) {
    for (const element of findAll("body *, :host *")) {
      const wrapsAControl = element.shadowRoot?.querySelector(":host > a, :host > button");
      if (!roles.has(element) && !wrapsAControl && isClickable(element) && !ancestor(element, "a,button,label,select"))
        roles.set(element, "clickable");
    }
  }
  return roles;
}

// Frameworks reuse nodes, so the node that was observed in one record may now stand for another.
const asObserved = new WeakMap();
const recordScopes = new WeakMap();

function isStillInItsRecord(element) {
  const marks = asObserved.get(element)?.marks || [];
  return (
    !marks.length ||
    marks.some((scope) => scope.mark.isConnected && scope.mark.textContent === scope.said && inScope(scope, element))
  );
}

const readsAsObserved = (element) => [null, undefined, element.textContent].includes(asObserved.get(element)?.text);

// A table may be a form, with a label in each row's first cell. It may also be data, so only wanted labels are read.
function fieldsNamedByRow(labels) {
  const named = new Map();
  for (const label of labels) {
    for (const [mark, match] of marksOf(label)) {
      const row = match === Match.WHOLE && mark.closest("tr");
      if (row && row.cells[0].contains(mark)) for (const field of fieldsOf(row)) named.set(field, label);
    }
  }
  return named;
}

// `only` narrows the list to one role and name: on a large page that is most of the cost of a step.
function observe({ within, texts, labels = [], chooses, only, selector, limit }) {
  const scopes = scopesOf(within);
  const roles = everyControl((role) => !only || only.role === role);
  if (roles.size > limit) return { too_many: roles.size, limit };
  const picked = new Set(selector ? findAll(selector) : []);
  for (const element of picked) if (!roles.has(element)) roles.set(element, "text");
  for (const text of texts) {
    for (const [element, match] of marksOf(text)) {
      const taken = ancestor(element, (node) => roles.has(node) && nameOf(node) === textOf(element));
      if (match === Match.WHOLE && !taken && !roles.has(element) && !element.closest("label")?.control)
        roles.set(element, "text");
    }
  }
  const rowLabels = fieldsNamedByRow(labels);
  const textLabels = fieldsNamedByText(labels, roles);
  const inFront = frontLayerTest();
  const controls = [];
  for (const [element, role] of roles) {
    if (only && role !== only.role) continue;
    const inside = scopes.flatMap((scope, index) => (inScope(scope, element) ? [index] : []));
    if (only && ((only.scoped && !inside.length) || (only.name && plain(nameOf(element)) !== plain(only.name))))
      continue;
    const control = describe(element, role, inFront);
    if (inside.length) control.scopes = inside;
    if (controls.length < MOST_WITH_ALIASES && role !== "clickable") control.aliases = aliasesOf(element, control.name ?? "");
    const recordScope = inside.map((index) => scopes[index]).find((scope) => scope.record);
    if (recordScope) recordScopes.set(element, recordScope);
    asObserved.set(element, {
      marks: inside.map((index) => scopes[index]),
      text: takesValue(role) ? null : element.textContent,
    });
    if (!control.name && rowLabels.has(element)) control.text = rowLabels.get(element);
    else if (textLabels.has(element) && !control.text) control.text = textLabels.get(element);
    if (picked.has(element)) control.picked = true;
    if (role === "text" && (styleOf(element).cursor === "pointer" || ancestor(element, "a,button")))
      control.pressable = true;
    controls.push(control);
  }
  for (const [element, label] of chooses ? unmarkedDropDowns(labels, controls) : []) {
    const inside = scopes.flatMap((scope, index) => (inScope(scope, element) ? [index] : []));
    controls.push({ ...describe(element, "combobox", inFront), name: label, near: "", scopes: inside });
  }
  watchRoots();
  return {
    controls,
    scopes: scopes.map(({ text, match, record, column, columns, heading, reach, hidden, parts }) => ({
      text,
      match,
      record,
      column,
      columns,
      heading,
      reach,
      hidden,
      node: idOf(parts[0]),
    })),
  };
}

// Custom elements that take up room and show nothing that can be read have a closed shadow root.
const closedRoots = () =>
  findAll("body *")
    .filter(
      (element) =>
        element.localName.includes("-") &&
        !element.shadowRoot &&
        !element.childElementCount &&
        !tidy(element.textContent) &&
        isShown(element),
    )
    .map((element) => element.localName);
