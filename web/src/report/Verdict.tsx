import { CircleCheck, CircleX } from "lucide-preact";

export function Verdict({ ok, headline, detail }: { ok: boolean; headline: string; detail: string }) {
  return (
    <div class={`verdict ${ok ? "good" : "error"}`}>
      {ok ? <CircleCheck /> : <CircleX />}
      <strong>{headline}</strong>
      <p>{detail}</p>
    </div>
  );
}
