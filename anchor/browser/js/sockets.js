// The activity monitor's part for WebSockets: it reports frames, and holds those of a step until Python has ruled.
// It also reports the events of a stream that a step has opened, since a write's outcome may come there.

function socketMonitor({ wrap, listen, now, cause, action }) {
  const LONGEST_FRAME = 200_000;
  const MOST_REPORTED = 300;
  // A kind of frame that keeps coming long after the page last sent one is a feed, and answers nothing.
  const PROMPT_MS = 500;
  const FEED_AFTER = 2;
  const ANSWER_MS = 30_000;

  const known = new WeakMap();
  const streams = new Map();
  const opening = new Set();
  let count = 0;
  let reported = [];
  let queue = [];
  let isHolding = false;
  let isPassing = false;
  let lastFrame = -Infinity;

  function contentOf(data) {
    if (typeof data === "string") return { text: data.slice(0, LONGEST_FRAME), readable: true };
    if (data instanceof Blob || !data?.byteLength) return { readable: false };
    const bytes = new Uint8Array(data.buffer ?? data, data.byteOffset ?? 0, Math.min(data.byteLength, LONGEST_FRAME));
    return { bytes: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")), readable: true };
  }

  function watch(socket) {
    if (known.has(socket)) return socket;
    const state = { socket: ++count, sentAt: now(), askedAt: -Infinity, kinds: new Map() };
    known.set(socket, state);
    if (socket.readyState === WebSocket.CONNECTING && cause() === "action") {
      state.openedBy = action();
      opening.add(socket);
      // The server may speak first, so the page is not quiet yet.
      for (const end of ["open", "close"]) socket.addEventListener(end, () => (opening.delete(socket), (lastFrame = now())));
    }
    socket.addEventListener("message", ({ data }) => {
      const kind = typeof data === "string" ? data.slice(0, 60).replace(/[\d.-]+/g, "").slice(0, 20) : "";
      if (kind && now() - state.sentAt > PROMPT_MS && state.kinds.size < MOST_REPORTED)
        state.kinds.set(kind, (state.kinds.get(kind) ?? 0) + 1);
      const unprompted = state.kinds.get(kind) >= FEED_AFTER;
      if (!unprompted) lastFrame = now();
      if (now() - state.askedAt < ANSWER_MS && reported.length < MOST_REPORTED)
        reported.push({ way: "in", socket: state.socket, unprompted, ...contentOf(data) });
    });
    socket.addEventListener("close", () => reported.push({ way: "closed", socket: state.socket }));
    return socket;
  }

  // Frames keep their order: one that may leave still waits behind one that is held.
  function flush() {
    while (queue.length && queue[0].mayLeave !== undefined) {
      const { mayLeave, send, state } = queue.shift();
      if (mayLeave) state.sentAt = lastFrame = now();
      // A socket's own `send` may lead to the prototype's, and the frame has been seen already.
      isPassing = true;
      try {
        if (mayLeave) send();
      } finally {
        isPassing = false;
      }
    }
  }

  // What the page sends as it closes cannot be held any longer.
  function letAllGo() {
    for (const each of queue) if (each.mayLeave === undefined) [each.mayLeave, each.frame.held] = [true, 0];
    flush();
  }

  function send(call, [data], socket) {
    if (socket.readyState !== WebSocket.OPEN || isPassing) return call(data);
    const state = known.get(watch(socket));
    const frame = { way: "out", socket: state.socket, url: socket.url, cause: cause(), ...contentOf(data) };
    const isOfTheStep = frame.cause === "action" || !frame.cause;
    if (isOfTheStep) state.askedAt = now();
    // A socket that is opened for one call carries that call's whole answer.
    frame.has_own_socket = state.openedBy === action();
    if (isOfTheStep && isHolding) frame.held = ++count;
    if (isOfTheStep || reported.length < MOST_REPORTED) reported.push(frame);
    // The page may reuse its buffer.
    const copy = frame.bytes && (frame.held || queue.length) ? structuredClone(data) : data;
    queue.push({ frame, state, mayLeave: frame.held ? undefined : true, send: () => call(copy) });
    flush();
  }

  const hear = (text) => reported.length < MOST_REPORTED && reported.push({ way: "event", ...contentOf(text) });

  function watchSource(source) {
    if (cause() !== "action") return source;
    streams.set(source, { since: now(), isOver: () => source.readyState === EventSource.CLOSED });
    source.addEventListener("message", ({ data }) => streams.has(source) && hear(data));
    source.addEventListener("error", () => streams.delete(source));
    return source;
  }

  async function readStream(response) {
    const reader = response.clone().body.pipeThrough(new TextDecoderStream()).getReader();
    streams.set(reader, { since: now(), end: () => reader.cancel().catch(() => {}) });
    try {
      for (let rest = "", part; !(part = await reader.read()).done; ) {
        const lines = (rest + part.value).split("\n");
        rest = lines.pop();
        for (const line of lines) if (line.startsWith("data:")) hear(line.slice("data:".length).trim());
      }
    } finally {
      streams.delete(reader);
    }
  }

  // Our copy of a stream would keep its connection open after the page has left it.
  function openStreams(longest = ANSWER_MS) {
    for (const [key, { since, isOver, end }] of streams)
      if (now() - since >= longest || isOver?.()) (end?.(), streams.delete(key));
    return streams.size;
  }

  wrap(window, "EventSource", watchSource, "construct");
  wrap(WebSocket.prototype, "send", send);
  wrap(WebSocket.prototype, "close", (call, args) => (letAllGo(), call(...args)));
  wrap(window, "WebSocket", watch, "construct");
  listen("pagehide", letAllGo);

  return {
    // A page that was there first may have given a socket a `send` of its own, which calls the original.
    adopt: (socket) => Object.hasOwn(socket, "send") && wrap(socket, "send", send),
    hold: (wanted) => void ((isHolding = wanted) || letAllGo()),
    follow: (response) =>
      /event-stream/.test(response.headers.get("content-type")) && readStream(response).catch(() => {}),
    take: () => ({
      frames: reported.splice(0),
      socket_quiet_ms: opening.size ? 0 : Math.min(now() - lastFrame, ANSWER_MS),
      streams: openStreams(),
    }),
    rule(rulings) {
      for (const each of queue) each.mayLeave ??= rulings[each.frame.held];
      flush();
    },
    stop: () => (letAllGo(), openStreams(0)),
  };
}
