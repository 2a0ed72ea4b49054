export function StaleBadge() {
  return (
    <span class="badge warning" title="Something has changed since this was made.">
      stale
    </span>
  );
}
