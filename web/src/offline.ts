import { registerSW } from "virtual:pwa-register";
import { effect } from "@preact/signals";
import { latest } from "./compiler/results";
import { inform } from "./notice";

/** Has a service worker keep the whole site, once the first result no longer needs the network. */
export function keepForOffline(): void {
  let isInUse = false;
  for (const type of ["pointerdown", "keydown"])
    addEventListener(type, () => (isInUse = true), { once: true });

  const stopWaiting = effect(() => {
    if (!latest.value) return;
    stopWaiting();
    const reloadIntoRelease = registerSW({
      immediate: true,
      // Never in the middle of a lecture. If the offer is not taken, the next visit comes here again.
      onNeedRefresh() {
        // The old release's files go when the new one takes over, whichever tab asked for that.
        navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
        if (isInUse) inform("A new release is ready.", { label: "Reload", run: reloadIntoRelease });
        else void reloadIntoRelease();
      },
    });
  });
}
