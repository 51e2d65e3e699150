// A sandboxed page has no storage. This stands in for it, and has the server remember which chat is current.
import { Backoff } from "../client/backoff";
import { isPassing, request } from "../client/http";
import type { Access } from "../client/types";
import { CURRENT, savedFor } from "../shared/saved";

export function keepChatOnServer(business: string, browserKey: string, remembered: Access | null) {
  const current = savedFor(new URL(`/api/v1/${business}`, location.href).href).within(CURRENT);
  let knownId = remembered?.id;
  let saving = Promise.resolve();

  async function save() {
    const backoff = new Backoff();
    for (;;) {
      const access = current.get<Access>("conversation");
      if (!access || access.id === knownId) return;
      const headers = { Authorization: `Bearer ${access.token}`, "X-Deskbell-Browser": browserKey };
      try {
        await request(`/chat/${business}/current/${access.id}`, { method: "PUT", headers });
        knownId = access.id;
      } catch (error) {
        if (!isPassing(error)) return;
        await backoff.wait(error);
      }
    }
  }

  const storage = new Proxy(
    {},
    {
      set(items, name, text) {
        saving = saving.then(save);
        return Reflect.set(items, name, text);
      },
    },
  );
  Object.defineProperty(window, "localStorage", { value: storage });
  current.set("conversation", remembered);
}
