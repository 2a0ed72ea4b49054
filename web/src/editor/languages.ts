// Colouring only: a few patterns for each language. The core does all the real reading.

import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { type Rule, simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import { tagHighlighter, tags } from "@lezer/highlight";

const STRING = /"(?:[^"\\]|\\.)*"?/;
const NUMBER = /-?(?:0x[\dA-Fa-f]+|\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)/;
const LAST_RULES: Rule[] = [
  { regex: /[\w$.]+/ },
  { regex: /\{/, indent: true },
  { regex: /\}/, dedent: true },
];

function language(comment: string, rules: Rule[]) {
  const start = [{ regex: `${comment}.*`, token: "comment" }, ...rules, ...LAST_RULES];
  const languageData = { commentTokens: { line: comment }, indentOnInput: /^\s*\}$/ };
  return StreamLanguage.define(simpleMode({ start, languageData }));
}

/** Any of the words in `list`, whole. */
function words(list: string): RegExp {
  return new RegExp(`(?:${list.trim().replace(/\s+/g, "|")})(?![\\w$.])`);
}

const mlir = language("//", [
  { regex: /"[a-z_]\w*\.[\w.]+"(?=\()/, token: "keyword" },
  { regex: STRING, token: "string" },
  { regex: /%[\w$.-]+(?:#\d+)?/, token: "variableName" },
  { regex: /\^[\w$.-]+/, token: "labelName" },
  { regex: /@(?:[\w$.-]+|"(?:[^"\\]|\\.)*")/, token: "macroName" },
  { regex: /#[\w$.]+/, token: "meta" },
  { regex: /![\w$.]+/, token: "typeName" },
  { regex: /(?:memref|tensor|vector)<(?:(?:\d+|[?*])x)*\w*>?/, token: "typeName" },
  { regex: words("[su]?i\\d+ b?f\\d+ index complex tuple none"), token: "typeName" },
  { regex: words("[a-z_]\\w*\\.[\\w.]+ module return call call_indirect"), token: "keyword" },
  { regex: words("true false"), token: "number" },
  { regex: NUMBER, token: "number" },
]);

const llvm = language(";", [
  { regex: /(?:[\w$.-]+|"[^"]*"):/, sol: true, token: "labelName" },
  { regex: /(label)(\s+)(%(?:[\w$.-]+|"[^"]*"))/, token: ["typeName", "", "labelName"] },
  { regex: /%(?:[\w$.-]+|"[^"]*")/, token: "variableName" },
  { regex: /@(?:[\w$.-]+|"[^"]*")/, token: "macroName" },
  { regex: /c?"[^"]*"?/, token: "string" },
  { regex: /[!#$][\w$.-]*/, token: "meta" },
  {
    regex: words("i\\d+ void ptr half bfloat float double fp128 x86_fp80 metadata token"),
    token: "typeName",
  },
  { regex: words("true false null undef poison zeroinitializer none"), token: "number" },
  {
    regex: words(`
      define declare global constant type attributes target source_filename alias
      ret br switch indirectbr invoke callbr resume unreachable landingpad call phi select freeze va_arg
      f?add f?sub f?mul [suf]div [suf]rem fneg shl [la]shr and or xor [if]cmp
      alloca load store fence cmpxchg atomicrmw getelementptr (?:extract|insert)(?:value|element) shufflevector
      trunc [zs]ext fptrunc fpext fpto[su]i [su]itofp ptrtoint inttoptr bitcast addrspacecast`),
    token: "keyword",
  },
  { regex: NUMBER, token: "number" },
]);

const tac = language("//", [
  { regex: /#.*/, token: "comment" },
  { regex: /[\p{L}\p{N}_'′.]+:(?!=)/u, token: "labelName" },
  { regex: /(goto)(\s+)([\p{L}\p{N}_'′.]+)/u, token: ["keyword", "", "labelName"] },
  { regex: words("func if else while return print and or not mod phi φ"), token: "keyword" },
  { regex: words("undef"), token: "number" },
  { regex: /[\p{L}_][\p{L}\p{N}_'′.]*(?=\()/u, token: "macroName" },
  { regex: /[\p{L}_][\p{L}\p{N}_'′.]*/u, token: "variableName" },
  { regex: NUMBER, token: "number" },
]);

// One set of rules serves AT&T and Intel syntax.
const assembly = language("#", [
  { regex: /(?:\.L[\w$.]*|\d+):/, sol: true, token: "labelName" },
  { regex: /(?:[\w$.]+|"(?:[^"\\]|\\.)*"):/, sol: true, token: "macroName" },
  { regex: /\s*\.\w+/, sol: true, token: "meta" },
  { regex: /\s+[a-z]\w*/, sol: true, token: "keyword" },
  { regex: STRING, token: "string" },
  { regex: /\.L[\w$.]*/, token: "labelName" },
  { regex: /%\w+/, token: "variableName" },
  {
    regex: words("[re]?[a-d]x [a-d][lh] [re]?(?:si|di|bp|sp)l? r\\d+[dwb]? [xy]mm\\d+ rip"),
    token: "variableName",
  },
  { regex: new RegExp(words("byte [dq]?word xmmword ptr"), "i"), token: "typeName" },
  { regex: new RegExp(`\\$?${NUMBER.source}`), token: "number" },
]);

export const languages = { mlir, llvm, tac, assembly };

export type LanguageName = keyof typeof languages;

export const highlighter = tagHighlighter([
  { tag: tags.comment, class: "token-comment" },
  { tag: tags.keyword, class: "token-op" },
  { tag: tags.variableName, class: "token-value" },
  { tag: tags.labelName, class: "token-block" },
  { tag: tags.macroName, class: "token-symbol" },
  { tag: tags.typeName, class: "token-type" },
  { tag: [tags.number, tags.string], class: "token-literal" },
  { tag: tags.meta, class: "token-meta" },
]);

export const highlighting = syntaxHighlighting(highlighter);
