import { registerSW } from "virtual:pwa-register";
import { inform } from "./notice";

let isInUse = false;
for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (isInUse = true), { once: true });

/** Has a service worker keep the whole site. */
export function keepForOffline(): void {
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
}
