export function NoOutput() {
  return <p class="pane-note">Nothing to show until the input is valid. The report says what is wrong.</p>;
}
