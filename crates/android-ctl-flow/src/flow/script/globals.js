// The globals that Maestro gives a script, and the functions that `engine.rs` calls.
// This is the body of a function whose parameter is `host`.
/* global host */

// As in Maestro, a name that was never declared is `undefined`, so that `${NAME || "default"}` works.
Object.setPrototypeOf(globalThis, new Proxy(Object.prototype, { has: () => true }));

function show(value) {
  if (typeof value !== "object" || value instanceof Error) return String(value);
  try {
    return JSON.stringify(value);
  } catch {
    return String(value);
  }
}

const log = (...values) => host.log(values.map(show).join(" ").toWellFormed());

/** A form's fields as a request's body. */
function multipart(form, boundary) {
  const parts = Object.entries(form).map(([name, value]) => {
    if (value?.filePath) throw new Error("a script cannot read files, so it cannot send `filePath`");
    const quoted = name.replace(/["\r\n]/g, encodeURIComponent);
    return `--${boundary}\r\nContent-Disposition: form-data; name="${quoted}"\r\n\r\n${value}\r\n`;
  });
  return `${parts.join("")}--${boundary}--\r\n`;
}

function request(method, url, options) {
  const headers = Object.entries(options?.headers ?? {}).map(([name, value]) => [name, String(value)]);
  let body = options?.body ?? null;
  if (options?.multipartForm) {
    const boundary = `form-${Math.random().toString(36).slice(2)}${Math.random().toString(36).slice(2)}`;
    headers.push(["Content-Type", `multipart/form-data; boundary=${boundary}`]);
    body = multipart(options.multipartForm, boundary);
  } else if (body !== null && typeof body !== "string") {
    throw new TypeError("a request's `body` must be text; use JSON.stringify");
  }
  return JSON.parse(host.request(JSON.stringify({ method, url: String(url), headers, body })));
}

function json(text) {
  try {
    return JSON.parse(text);
  } catch {
    throw new SyntaxError("json() was given text that is not JSON");
  }
}

// QuickJS has no locales, and would ignore the arguments.
for (const { prototype } of [Number, Date]) {
  for (const name of Object.getOwnPropertyNames(prototype).filter((own) => own.startsWith("toLocale"))) {
    const plain = prototype[name];
    prototype[name] = function (locale, options) {
      if (locale || options) throw new Error(`${name} cannot take a locale or options here`);
      return plain.call(this);
    };
  }
}

const percent = (fraction) => `${Math.ceil(fraction * 100)}%`;

// A script that reads the clock is waiting, and gets more time.
const { now } = Date;
Date.now = () => {
  host.noteWaiting();
  return now();
};
const WatchedDate = new Proxy(Date, {
  construct(target, parts, newTarget) {
    if (parts.length === 0) host.noteWaiting();
    return Reflect.construct(target, parts, newTarget);
  },
});

const fixed = {
  output: {},
  maestro: {},
  faker: host.faker,
  json,
  relativePoint: (x, y) => `${percent(x)},${percent(y)}`,
  http: {
    get: (url, options) => request("GET", url, options),
    post: (url, options) => request("POST", url, options),
    put: (url, options) => request("PUT", url, options),
    delete: (url, options) => request("DELETE", url, options),
    request: (url, options) => request(options?.method ?? "GET", url, options),
  },
};
Object.assign(globalThis, fixed, { Date: WatchedDate, console: { log, info: log, warn: log, error: log, debug: log } });

// Maestro's older engine kept a `var` of one expression for the next, until the sub-flow ended, and suites rely on it.
// A paused generator is such a scope: each source that it is given is evaluated inside it.
const NEW_SCOPE = "(function* () { for (;;) try { yield { value: eval(yield) } } catch (error) { yield { error } } })()";
const scopes = [];
/** The variables that the flow has set since the last expression. */
const newlySet = new Set();
/** The names that an expression has declared with `var`. */
const declared = new Set();
// oxlint-disable-next-line no-eval
const evaluateGlobally = eval;

function evaluateIn(scope, source) {
  scope.next();
  const result = scope.next(source).value;
  if ("error" in result) throw result.error;
  return result.value;
}

function openScope() {
  const scope = scopes.length ? evaluateIn(scopes.at(-1), NEW_SCOPE) : evaluateGlobally(NEW_SCOPE);
  // A sub-flow's `env` wins over a `var` of the flow that runs it.
  for (const name of newlySet) {
    if (declared.has(name)) evaluateIn(scope, `var ${name} = globalThis.${name}`);
  }
  newlySet.clear();
  scopes.push(scope);
}

Object.defineProperty(globalThis, "android-ctl", {
  value: {
    setVariable(name, value, isNew) {
      if (name.startsWith("maestro.")) fixed.maestro[name.slice("maestro.".length)] = value;
      else if (!Object.hasOwn(fixed, name)) globalThis[name] = value;
      if (isNew) newlySet.add(name);
    },
    evaluate(source, keptScopes, depth, wantsValue) {
      scopes.splice(keptScopes);
      while (scopes.length <= depth) openScope();
      newlySet.clear();
      for (const [, name] of source.matchAll(/\bvar\s+(\w+)\s*=/g)) declared.add(name);
      const value = evaluateIn(scopes[depth], source);
      return wantsValue && value !== undefined ? String(value).toWellFormed() : undefined;
    },
  },
});
