// What the widget remembers between pages. Where the browser refuses storage, it lasts as long as the page.

export interface Saved {
  get<T>(name: string): T | null;
  set(name: string, value: unknown): void;
  remove(name: string): void;
  names(): string[];
  values<T>(): T[];
  clear(): void;
  /** The part whose names begin so. */
  within(start: string): Saved;
}

/** Who last signed in. Each person's names begin with their id, which is empty for nobody. */
export const USER = "user";
/** After that id, begins the names that belong to the person's current chat. */
export const CURRENT = ":now:";
/** Set while a reply may come unasked, so that the launcher on the next page listens for it. */
export const AWAITED = "awaited";
/** Each unsent message has a key of its own, so that two tabs never overwrite each other's. */
export const UNSENT = "unsent:";

let memory: Record<string, string> | undefined;

function use<T>(action: (store: Record<string, string>) => T): T {
  try {
    return action(memory ?? localStorage);
  } catch {
    memory = {};
    return action(memory);
  }
}

export const savedFor = (api: string) => openSaved(`deskbell:${api}:`);

function openSaved(prefix: string): Saved {
  const get = (name: string) => use((store) => JSON.parse(store[prefix + name] ?? "null"));
  const set = (name: string, value: unknown) =>
    use((store) => {
      store[prefix + name] = JSON.stringify(value);
    });
  const remove = (name: string) => use((store) => delete store[prefix + name]);
  const names = () =>
    use(Object.keys)
      .filter((key) => key.startsWith(prefix))
      .map((key) => key.slice(prefix.length));

  return {
    get,
    set,
    remove,
    names,
    values: () => names().flatMap((name) => get(name) ?? []),
    clear: () => names().forEach(remove),
    within: (start) => openSaved(prefix + start),
  };
}
