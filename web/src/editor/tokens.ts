import { highlightCode } from "@lezer/highlight";
import { highlighter, type LanguageName, languages } from "./languages";

export interface Token {
  text: string;
  class: string;
}

/** One line in the editors' colours, for code that is shown outside them. */
export function tokensOf(line: string, language: LanguageName): Token[] {
  const tokens: Token[] = [];
  const tree = languages[language].parser.parse(line);
  highlightCode(
    line,
    tree,
    highlighter,
    (text, name) => tokens.push(...withSubscripts(text, name)),
    () => {},
  );
  return tokens;
}

/** Subscripts tell versions apart, and fonts make them tiny, so they get a class that enlarges them. */
export function withSubscripts(text: string, name: string): Token[] {
  const parts = text
    .split(/([₀-₉]+)/)
    .map((part, index) => ({ text: part, class: index % 2 ? `${name} subscript` : name }));
  return parts.filter((part) => part.text);
}
