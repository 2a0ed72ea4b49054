import type { LanguageName } from "../editor/languages";
import { type Token, tokensOf, withSubscripts } from "../editor/tokens";

/** A sentence in which names from the program stand between backticks. */
export function Prose({ text }: { text: string }) {
  return (
    <>
      {text.split(/`([^`]*)`/).map((part, index) =>
        index % 2 ? (
          <code key={index} class="mentioned">
            <Subscripted text={part} />
          </code>
        ) : (
          part
        ),
      )}
    </>
  );
}

export function Code({ text, language }: { text: string; language: LanguageName }) {
  return <code class="code">{spans(tokensOf(text, language))}</code>;
}

export function Subscripted({ text }: { text: string }) {
  return <>{spans(withSubscripts(text, ""))}</>;
}

export function Names({ names }: { names: string[] }) {
  return names.length > 0 ? <code class="code">{names.join(", ")}</code> : <span class="none">none</span>;
}

function spans(tokens: Token[]) {
  return tokens.map((token, index) => (
    <span key={index} class={token.class}>
      {token.text}
    </span>
  ));
}
