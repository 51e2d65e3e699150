// All that a product needs in order to say who is signed in.
addEventListener("deskbell:ready", () =>
  Deskbell.identify(async () => (await fetch("/samples/tallyboard/token")).text()),
);

const STATES = { done: "Ready", running: "Running…", failed: "Failed: EXP-504", too_large: "Failed: EXP-504" };

async function showExports() {
  const exports = await (await fetch("/samples/tallyboard/exports")).json();
  for (const [id, state] of Object.entries(exports)) {
    Object.assign(document.getElementById(id), { textContent: STATES[state], className: state });
  }
  setTimeout(showExports, 2000);
}
addEventListener("DOMContentLoaded", showExports);
