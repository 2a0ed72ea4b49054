// Syntax colouring, by a few patterns for each language. The compiler does all the real parsing.

/** Each kind of token has a class `token-<kind>` in code.css. */
type TokenKind =
  "comment" | "op" | "value" | "block" | "symbol" | "type" | "literal" | "meta" | "padding" | "scope";

export interface Language {
  comment: string;
  /** Matches any token, with one capture group for each of `kinds`. */
  pattern: RegExp;
  kinds: TokenKind[];
}

/** No token spans lines, so a line is coloured by itself. Where two rules match, the first one wins. */
function language(comment: string, rules: [TokenKind, RegExp][]): Language {
  const all: typeof rules = [["comment", new RegExp(`${comment}.*`)], ...rules];
  const groups = all.map(([, { source }]) => `(${source})`);
  // Any other word is passed over whole, so that no rule matches a part of it.
  return {
    comment,
    pattern: new RegExp(`${groups.join("|")}|[\\w$.]+`, "gu"),
    kinds: all.map(([kind]) => kind),
  };
}

/** Returns a pattern that matches any whole word of the space-separated `list`. */
function words(list: string): RegExp {
  return new RegExp(`(?:${list.trim().replace(/\s+/g, "|")})(?![\\w$.])`);
}

const STRING = /"(?:[^"\\]|\\.)*"?/;
const NUMBER = /-?(?:0x[\dA-Fa-f]+|\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)/;

const mlir = language("//", [
  ["op", /"[a-z_]\w*\.[\w.]+"(?=\()/],
  ["literal", STRING],
  ["value", /%[\w$.-]+(?:#\d+)?/],
  ["block", /\^[\w$.-]+/],
  ["symbol", /@(?:[\w$.-]+|"(?:[^"\\]|\\.)*")/],
  ["meta", /#[\w$.]+/],
  ["type", /![\w$.]+/],
  ["type", /(?:memref|tensor|vector)<(?:(?:\d+|[?*])x)*\w*>?/],
  ["type", words("[su]?i\\d+ b?f\\d+ index complex tuple none")],
  ["op", words("[a-z_]\\w*\\.[\\w.]+ module return call call_indirect")],
  ["literal", words("true false")],
  ["literal", NUMBER],
]);

const llvm = language(";", [
  ["block", /^(?:[\w$.-]+|"[^"]*"):/],
  ["padding", /(?<=:) {8,}(?=;)/],
  ["block", /(?<=label )%(?:[\w$.-]+|"[^"]*")/],
  ["value", /%(?:[\w$.-]+|"[^"]*")/],
  ["symbol", /@(?:[\w$.-]+|"[^"]*")/],
  ["literal", /c?"[^"]*"?/],
  ["meta", /[!#$][\w$.-]*/],
  ["type", words("i\\d+ void ptr half bfloat float double fp128 x86_fp80 label metadata token")],
  ["literal", words("true false null undef poison zeroinitializer none")],
  [
    "op",
    words(`
      define declare global constant type attributes target source_filename alias
      ret br switch indirectbr invoke callbr resume unreachable landingpad call phi select freeze va_arg
      f?add f?sub f?mul [suf]div [suf]rem fneg shl [la]shr and or xor [if]cmp
      alloca load store fence cmpxchg atomicrmw getelementptr (?:extract|insert)(?:value|element) shufflevector
      trunc [zs]ext fptrunc fpext fpto[su]i [su]itofp ptrtoint inttoptr bitcast addrspacecast`),
  ],
  ["literal", NUMBER],
]);

const tac = language("//", [
  ["comment", /#.*/],
  ["block", /[\p{L}\p{N}_'′.]+:(?!=)|(?<=goto )[\p{L}\p{N}_'′.]+/u],
  ["op", words("func if else while goto return print and or not mod phi φ")],
  ["literal", words("undef")],
  ["symbol", /[\p{L}_][\p{L}\p{N}_'′.]*(?=\()/u],
  ["value", /[\p{L}_][\p{L}\p{N}_'′.]*/u],
  ["literal", NUMBER],
]);

// One set of rules serves AT&T and Intel syntax.
const assembly = language("#", [
  ["block", /^(?:\.L[\w$.]*|\d+):/],
  ["symbol", /^\S.*:$/],
  // A demangled name may number a closure, as in `{closure#0}`, and that `#` starts no comment.
  ["symbol", /\{[^{}#]*#\d+\}/],
  ["scope", /::/],
  ["meta", /^\s*\.\w+/],
  ["op", /^\s+[a-z]\w*/],
  ["literal", STRING],
  ["block", /\.L[\w$.]*/],
  ["value", /%\w+/],
  ["value", words("[re]?[a-d]x [a-d][lh] [re]?(?:si|di|bp|sp)l? r\\d+[dwb]? [xy]mm\\d+ rip")],
  ["type", words("byte [dqt]?word xmmword ptr BYTE [DQT]?WORD XMMWORD PTR")],
  ["literal", new RegExp(`\\$?${NUMBER.source}`)],
]);

/** For the C editor, whose colours come from a parser. The pattern matches nothing. */
const plain: Language = { comment: "//", pattern: /[^\s\S]/g, kinds: [] };

export const languages = { mlir, llvm, tac, assembly, plain };

export type LanguageName = keyof typeof languages;

/** Only this many characters of a line are coloured, since a line may be megabytes long. */
const LONGEST_COLOURED = 2000;

/** The tokens of `line` that have a colour. */
export function* colouredIn(line: string, { pattern, kinds }: Language) {
  for (const match of line.slice(0, LONGEST_COLOURED).matchAll(pattern)) {
    const kind = kinds[match.indexOf(match[0], 1) - 1];
    if (kind) yield { from: match.index, to: match.index + match[0].length, class: `token-${kind}` };
  }
}
