import { colouredIn, type LanguageName, languages } from "./languages";

export interface Token {
  text: string;
  class: string;
}

/** One line in the editors' colours, for code that is shown outside them. */
export function tokensOf(line: string, language: LanguageName): Token[] {
  const tokens: Token[] = [];
  let end = 0;
  for (const { from, to, class: name } of colouredIn(line, languages[language])) {
    tokens.push(...withSubscripts(line.slice(end, from), ""), ...withSubscripts(line.slice(from, to), name));
    end = to;
  }
  return [...tokens, ...withSubscripts(line.slice(end), "")];
}

/** Subscripts tell versions apart, and fonts make them tiny, so they get a class that enlarges them. */
export function withSubscripts(text: string, name: string): Token[] {
  const parts = text
    .split(/([₀-₉]+)/)
    .map((part, index) => ({ text: part, class: index % 2 ? `${name} subscript` : name }));
  return parts.filter((part) => part.text);
}
