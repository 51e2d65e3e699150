// Requests, event streams and the server's refusals.
import { launcherStrings, strings } from "../shared/strings";

/** Longer than two of the server's keep-alive comments. */
const SILENCE_SECONDS = 50;
const UPLOAD_SECONDS = 300;

function refusal(status: number): string {
  if (status === 429) return strings.tooOften;
  if (status === 413 || status === 422) return strings.notAccepted;
  return status === 403 || status === 404 ? strings.notAvailable : strings.failed;
}

export class Problem extends Error {
  constructor(
    readonly status: number,
    detail: string | undefined,
    readonly type = "",
    readonly retryAfter = 0,
  ) {
    // The server gives its reasons in English.
    super((launcherStrings.language === "en" && detail) || refusal(status));
  }
}

export const hasStatus = (error: unknown, status: number) =>
  error instanceof Problem && error.status === status;

export const isAgentOff = (error: unknown) => error instanceof Problem && error.type === "agent-unavailable";

export const explain = (error: unknown) => (error instanceof Problem ? error.message : strings.unreachable);

/** Whether the same request may well succeed in a moment, or once the visitor has signed in again. */
export function isPassing(error: unknown): boolean {
  if (!(error instanceof Problem)) return true;
  if (error.status === 429) return error.retryAfter > 0 && error.retryAfter <= 30;
  return (error.status >= 500 && !isAgentOff(error)) || error.status === 408 || error.status === 401;
}

export interface Options {
  method?: "POST" | "PUT";
  /** A Blob is sent as it is, anything else as JSON. */
  body?: object;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** Receives each event, if the server answers with a stream. */
  onEvent?(name: string, data: unknown): void;
}

/** Resolves to the answer's JSON or image, or to nothing once a stream ends. Gives up on a silent connection. */
export async function request<T>(
  url: string,
  { method, body, headers, signal, onEvent }: Options,
): Promise<T> {
  signal?.throwIfAborted();
  const isUpload = body instanceof Blob;
  const connection = new AbortController();
  const hangUp = () => connection.abort();
  let timer = setTimeout(hangUp, (isUpload ? UPLOAD_SECONDS : SILENCE_SECONDS) * 1000);
  const stillAlive = () => {
    clearTimeout(timer);
    timer = setTimeout(hangUp, SILENCE_SECONDS * 1000);
  };
  signal?.addEventListener("abort", hangUp);
  try {
    const response = await fetch(url, {
      method,
      headers: body && !isUpload ? { ...headers, "Content-Type": "application/json" } : headers,
      body: isUpload ? body : JSON.stringify(body),
      credentials: "omit",
      signal: connection.signal,
    });
    if (!response.ok) {
      const problem = await response.json().catch(() => null);
      const retryAfter = Number(response.headers.get("Retry-After"));
      throw new Problem(response.status, problem?.detail, problem?.type, retryAfter);
    }
    const type = response.headers.get("Content-Type") ?? "";
    if (response.status === 204) return undefined as T;
    if (type.startsWith("image/")) return (await response.blob()) as T;
    if (!onEvent || !response.body || !type.startsWith("text/event-stream")) return await response.json();
    await readEvents(response.body, onEvent, stillAlive);
    return undefined as T;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", hangUp);
  }
}

async function readEvents(
  body: NonNullable<Response["body"]>,
  onEvent: NonNullable<Options["onEvent"]>,
  onBytes: () => void,
): Promise<void> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    onBytes();
    const events = (unfinished + chunk.value.replaceAll("\r", "")).split("\n\n");
    unfinished = events.pop() ?? "";
    for (const event of events) {
      const field = (name: string) =>
        event
          .split("\n")
          .filter((line) => line.startsWith(`${name}:`))
          .map((line) => line.slice(name.length + 1).trim())
          .join("\n");
      const data = field("data");
      if (data) onEvent(field("event"), JSON.parse(data));
    }
  }
}
