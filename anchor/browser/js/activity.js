// Follows the page's own work, and what started it: timers, requests and socket frames.
// It runs before the page's scripts where it can. Every function that it wraps behaves as before, and is put back.

function activityMonitor() {
  const KEY = Symbol.for("anchor.activity");
  if (window[KEY]) return window[KEY];

  // The longest timer that is waited for: one that our input started, and one of a page that is loading.
  const LONGEST_TIMER_MS = { action: 1500, other: 1000 };
  // Each timer, frame or request that leads to another uses up some of this, so an endless chain is not waited for.
  const BUDGET = { action: 40, other: 19 };
  // Frameworks hand work to a task of their own, which cannot be followed. It comes soon after its cause.
  const HANDOVER_MS = 100;
  // A list learns that it was scrolled to its end only when it has drawn the last rows.
  const SCROLL_HANDOVER_MS = 2000;
  const MICROTASKS_FOLLOWED = 30;
  const LONG_POLL_MS = 1000;
  const MOST_KEPT = 200;
  const INPUTS = "pointerdown pointerup pointerover click dblclick contextmenu keydown keyup input change focusout drop";

  const now = () => performance.now();
  const defer = queueMicrotask.bind(window);
  const undo = [];
  const timers = new Map();
  const ofEventTarget = new WeakMap();
  let requests = [];
  let isOn = true;
  let action = 0;
  let running = null;
  let latest = { at: -Infinity };
  let patience = { until: 0, ms: 0 };

  // A cause is {action, isOurs, spent}: which of our actions came last, and whether that action surely started it.
  function currentCause() {
    const known = running || (window.event && ofEventTarget.get(window.event.target)?.cause);
    if (known) return known;
    const isInput = window.event && INPUTS.includes(window.event.type);
    if (isInput) return { action, isOurs: true, spent: 0 };
    return now() - latest.at < HANDOVER_MS ? latest.cause : { action, isOurs: false, spent: headStart() };
  }

  // What follows our scroll may go on as long as what follows our input: a throttle, a pause, and then a request.
  const headStart = () => (now() < patience.until ? BUDGET.other - BUDGET.action : 0);
  const limitOf = (limits, cause) => (cause.isOurs ? limits.action : limits.other);
  const isAwaited = (cause) => cause.spent <= limitOf(BUDGET, cause);
  const following = (cause, cost) => ({ ...cause, spent: cause.spent + cost });

  function nameOf(cause) {
    if (cause.isOurs) return cause.action < action ? "earlier" : "action";
    return action && cause.action === action && isAwaited(cause) ? "" : "background";
  }

  // What runs from here to the end of the task, promise callbacks included, has this cause.
  function enter(cause) {
    running = cause;
    noteLatest(cause);
    let left = MICROTASKS_FOLLOWED;
    const leave = () => {
      if (--left) return defer(leave);
      noteLatest(cause);
      if (running === cause) running = null;
    };
    defer(leave);
  }

  function noteLatest(cause) {
    if (cause.isOurs && cause.action === action && isAwaited(cause)) latest = { at: now(), cause };
  }

  function wrap(owner, name, around, trap = "apply") {
    const original = owner?.[name];
    if (typeof original !== "function") return;
    const call = (self, args) => (trap === "apply" ? Reflect.apply(original, self, args) : new original(...args));
    const apply = (_, self, args) => (isOn ? around((...given) => call(self, given), args, self) : call(self, args));
    const construct = (_, args, kind) => around(Reflect.construct(original, args, kind));
    const proxy = (owner[name] = new Proxy(original, trap === "apply" ? { apply } : { construct }));
    undo.push(() => owner[name] === proxy && (owner[name] = original));
  }

  function listen(type, listener) {
    addEventListener(type, listener, true);
    undo.push(() => removeEventListener(type, listener, true));
  }

  for (const type of INPUTS.split(" ")) listen(type, () => running || noteLatest({ action, isOurs: true, spent: 0 }));

  // A clock that sets itself again, as in `function tick() { setTimeout(tick, 500) }`.
  const setsItself = (work) => work.name && String(work).replace(/\s/g, "").includes(`setTimeout(${work.name},`);

  function wrapTimer(set, clear, kind) {
    const keyOf = (id) => (kind === "frame" ? -id : +id);
    wrap(window, set, (call, [work, ...rest]) => {
      if (typeof work !== "function") return call(work, ...rest);
      const delay = kind === "frame" ? 16 : Math.max(0, Number(rest[0]) || 0);
      const before = currentCause();
      const isClock = !before.isOurs && (kind === "interval" || (delay > 0 && setsItself(work)));
      const isLong = delay > (now() < patience.until ? patience.ms : limitOf(LONGEST_TIMER_MS, before));
      const cost = isClock || isLong ? Infinity : kind === "frame" ? 6 : Math.min(10, Math.max(1, delay / 5));
      let cause = following(before, cost);
      function fire(...args) {
        timers.delete(keyOf(id));
        if (isOn) enter(cause);
        if (kind === "interval") cause = { action, isOurs: false, spent: Infinity };
        return work.apply(this, args);
      }
      const id = call(fire, ...rest);
      if (isAwaited(cause)) timers.set(keyOf(id), now() + delay);
      return id;
    });
    wrap(window, clear, (call, args) => (timers.delete(keyOf(args[0])), call(...args)));
  }

  wrapTimer("setTimeout", "clearTimeout", "timeout");
  wrapTimer("setInterval", "clearInterval", "interval");
  wrapTimer("requestAnimationFrame", "cancelAnimationFrame", "frame");

  function beginRequest(method, address, body) {
    const url = URL.parse(address, document.baseURI)?.href.split("#")[0] ?? "";
    const before = currentCause();
    const kind = `${url} ${typeof body === "string" ? body.slice(0, 200) : ""}`.replace(/\d+/g, "");
    // A long poll asks the same again as soon as it has been answered. Engine.IO says that it polls.
    const isPoll = before.afterSlow === kind || (/[?&]transport=polling/.test(url) && /^get$/i.test(method));
    const cause = isPoll ? { action, isOurs: false, spent: Infinity } : following(before, 2);
    const request = { method: method.toUpperCase(), url, kind, cause, began: now(), open: 1 };
    if (requests.push(request) > MOST_KEPT) requests = requests.filter((each, at) => each.open || at > MOST_KEPT / 2);
    return request;
  }

  function markIfSlow(request) {
    request.cause = { ...request.cause, afterSlow: now() - request.began > LONG_POLL_MS ? request.kind : null };
  }

  function whenSettled(promise, request) {
    const end = () => {
      request.open--;
      markIfSlow(request);
      enter(request.cause);
    };
    return promise.then(
      (value) => (end(), value instanceof Response && ofEventTarget.set(value, request), value),
      (error) => (end(), Promise.reject(error)),
    );
  }

  wrap(window, "fetch", (call, args) => {
    const [input, options] = args;
    const answer = call(...args);
    const method = String(options?.method || input?.method || "GET");
    return whenSettled(answer, beginRequest(method, input?.url ?? String(input), options?.body));
  });
  // A request ends with its headers, unless the page goes on to read the body.
  for (const reader of ["text", "json", "blob", "arrayBuffer", "formData"])
    wrap(Response.prototype, reader, (call, _, response) => {
      const request = ofEventTarget.get(response);
      return request ? (request.open++, whenSettled(call(), request)) : call();
    });

  const opened = new WeakMap();
  wrap(XMLHttpRequest.prototype, "open", (call, args, xhr) => (opened.set(xhr, args), call(...args)));
  wrap(XMLHttpRequest.prototype, "send", (call, args, xhr) => {
    if (!opened.has(xhr)) return call(...args);
    const request = beginRequest(String(opened.get(xhr)[0]), String(opened.get(xhr)[1]), args[0]);
    ofEventTarget.set(xhr, request);
    const whenDone = () => xhr.readyState === 4 && ((request.open = 0), markIfSlow(request), noteLatest(request.cause));
    xhr.addEventListener("readystatechange", whenDone, true);
    xhr.addEventListener("loadend", () => (request.open = 0), { once: true });
    try {
      return call(...args);
    } catch (error) {
      request.open = 0;
      throw error;
    }
  });

  const sockets = socketMonitor({ wrap, listen, now, cause: () => nameOf(currentCause()) });

  const monitor = {
    sockets,
    beginAction() {
      action++;
      patience.until = 0;
    },
    // For the timers that a scroll is about to start.
    awaitLongTimers(ms) {
      patience = { until: now() + SCROLL_HANDOVER_MS, ms };
    },
    hasTimers: () => timers.size > 0,
    causeOf: (method, url) => {
      const request = requests.findLast((each) => each.method === method && each.url === url);
      return request ? nameOf(request.cause) : "";
    },
    reads: () => requests.filter((each) => each.method === "GET" && /^(action)?$/.test(nameOf(each.cause))).length,
    // `open` are the addresses that the browser says are being fetched; `polls` the paths known to stay open.
    state({ open, polls, longest_ms }) {
      const overdue = [];
      const pathOf = (request) => new URL(request.url).pathname.replace(/[^/]*\d[^/]*/g, "*");
      const waiting = requests.filter((request) => {
        if (!request.open || !request.url || !isAwaited(request.cause)) return false;
        const isOverdue = now() - request.began > longest_ms;
        if (!isOverdue && !polls.includes(pathOf(request))) return true;
        if (isOverdue) overdue.push(pathOf(request));
        request.cause = { action, isOurs: false, spent: Infinity };
        return false;
      });
      return {
        requests: waiting.length,
        timers: timers.size,
        overdue,
        followed: open.filter((url) => requests.some((request) => request.url === url)),
      };
    },
    stop() {
      sockets.stop();
      isOn = false;
      undo.forEach((restore) => restore());
      delete window[KEY];
    },
  };
  Object.defineProperty(window, KEY, { value: monitor, configurable: true });
  return monitor;
}
