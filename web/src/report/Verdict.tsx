import { CircleAlert, CircleCheck, CircleX } from "lucide-preact";

/** `ok` is null where nothing could be decided. */
export function Verdict({ ok, headline, detail }: { ok: boolean | null; headline: string; detail: string }) {
  const [tone, Icon] =
    ok === null ? ["warning", CircleAlert] : ok ? ["good", CircleCheck] : ["error", CircleX];
  return (
    <div class={`verdict ${tone}`}>
      <Icon />
      <strong>{headline}</strong>
      <p>{detail}</p>
    </div>
  );
}
