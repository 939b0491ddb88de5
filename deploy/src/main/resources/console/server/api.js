// The one way to the server: its public HTTP API.
const TOKEN = "tidecube.token";

/** Fires "unauthenticated" when the server wants credentials that this tab does not have. */
export const refusals = new EventTarget();

class ApiError extends Error {
  constructor(code, message) {
    super(message);
    /** Whether the same call may work later. */
    this.passing = code === "unreachable" || code === "unavailable";
  }
}

/**
 * Calls `api/<path>`. A body that is text goes as it is, and any other as JSON. `read` turns the
 * reply's text into the result.
 */
export async function call(method, path, { body, signal, authorization, read = JSON.parse } = {}) {
  const token = sessionStorage.getItem(TOKEN);
  const credentials = authorization ?? (token && `Bearer ${token}`);
  let reply, text;
  try {
    reply = await fetch(`api/${path}`, {
      method,
      signal,
      body: typeof body === "object" ? JSON.stringify(body) : body,
      headers: credentials ? { Authorization: credentials } : {},
      // Otherwise a 401 opens the browser's own password dialog.
      credentials: "omit",
      cache: "no-store",
    });
    text = await reply.text();
  } catch (cause) {
    if (cause.name === "AbortError") throw cause;
    throw new ApiError("unreachable", "The server does not answer. Check that it is running.");
  }
  if (reply.ok) return read(text);
  if (reply.status === 401 && !authorization) refusals.dispatchEvent(new Event("unauthenticated"));
  throw errorOf(reply, text);
}

function errorOf(reply, text) {
  try {
    const { code, message } = JSON.parse(text).error;
    return new ApiError(code, message);
  } catch {
    return new ApiError(
      "unreachable",
      `Something before the server answered ${reply.status}. Check any proxy.`,
    );
  }
}

/** Keeps a token for this tab alone, and never a password. */
export async function signIn(name, secret) {
  const bytes = new TextEncoder().encode(`${name}:${secret}`);
  const authorization = `Basic ${btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))}`;
  const isToken = /^tct_[0-9a-f]{12}_[0-9a-f]{64}$/.test(secret);
  const session = await call(isToken ? "GET" : "POST", "session", { authorization });
  sessionStorage.setItem(TOKEN, session.token ?? secret);
}

export async function signOut() {
  try {
    await call("DELETE", "session");
  } finally {
    sessionStorage.clear();
  }
}

/** Says whether there was one. */
export function forgetToken() {
  const had = sessionStorage.getItem(TOKEN) !== null;
  sessionStorage.removeItem(TOKEN);
  return had;
}
