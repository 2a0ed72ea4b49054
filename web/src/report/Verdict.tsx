import { CircleAlert, CircleCheck, CircleX } from "lucide-preact";
import type { VerdictWords } from "./text";

export function Verdict({ ok, headline, detail }: VerdictWords) {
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
