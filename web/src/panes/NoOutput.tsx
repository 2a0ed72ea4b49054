import { isLoading, latest } from "../compiler/results";
import { LOADING } from "../wording";

/** Says why an output pane is empty. */
export function NoOutput() {
  if (isLoading.value) return <p class="pane-note late">{LOADING}</p>;
  if (!latest.value) return null;
  return <p class="pane-note">Nothing to show until the input is valid. The report says what is wrong.</p>;
}
