import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useEffect } from "preact/hooks";
import { failure, latest } from "../compiler/results";

const Loaded = signal<ComponentType | null>(null);
const hasFailed = signal(false);

/** The graphs, the lesson and the exercise. Their code is fetched when first shown, after the first result. */
export function LazyClassroom() {
  const isDue = Boolean(latest.value ?? failure.value);
  useEffect(() => {
    if (!isDue) return;
    import("./Classroom").then(
      ({ Classroom }) => (Loaded.value = Classroom),
      () => (hasFailed.value = true),
    );
  }, [isDue]);

  if (Loaded.value) return <Loaded.value />;
  return (
    <main>
      <p class="pane-note">
        {hasFailed.value ? "This view could not be loaded. Reload the page to try again." : "Loading…"}
      </p>
    </main>
  );
}
