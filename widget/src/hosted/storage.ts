// A sandboxed page has no storage, but its entry in the tab's history has a state, which outlives a reload.
// Unlike the address, that is not passed on with a shared link, and no other page can read it.

/** Browsers ignore or refuse more than about ten changes of history a second. */
const MIN_PAUSE_MS = 200;

function hasStorage(): boolean {
  try {
    return !!localStorage;
  } catch {
    return false;
  }
}

export function keepStorageInHistory() {
  if (hasStorage()) return;
  const items: Record<string, string> = { ...history.state };
  let isPaused = false;
  let isUnsaved = false;

  function save() {
    isUnsaved = false;
    history.replaceState(items, "");
  }

  function saveSoon() {
    isUnsaved = true;
    if (isPaused) return true;
    isPaused = true;
    queueMicrotask(save);
    setTimeout(() => {
      isPaused = false;
      if (isUnsaved) saveSoon();
    }, MIN_PAUSE_MS);
    return true;
  }

  addEventListener("beforeunload", save);
  document.addEventListener("visibilitychange", save);
  const value = new Proxy(items, {
    set: (target, name, text) => Reflect.set(target, name, text) && saveSoon(),
    deleteProperty: (target, name) => Reflect.deleteProperty(target, name) && saveSoon(),
  });
  Object.defineProperty(window, "localStorage", { value });
}
