// Clang takes a whole C library for granted. These notes explain the errors that come from having only a part of one.

import type { Diagnostic } from "phiground";
import { CLANG_COMMAND } from "../../wording";

const MISSING_HEADER = /^'(.+)' file not found/;
const UNDECLARED_LIBRARY_FUNCTION =
  /^call to undeclared library function '(\w+)' with type '([^'(]+)(\([^']*\))'/;
const UNDECLARED_NAME = /^(?:call to undeclared function|use of undeclared identifier) '(\w+)'/;

const OWN_CLANG = `run your own clang, and paste its .ll file as the input: ${CLANG_COMMAND}`;

/** `headers` has the text of each header that a program can include, by name. */
export function withAdvice(diagnostic: Diagnostic, headers: Record<string, string>): Diagnostic {
  const advice = adviceOn(diagnostic.message, headers);
  if (!advice) return diagnostic;
  // Clang's own note may name a header that lacks the function here.
  const notes = diagnostic.notes.filter(({ message }) => !message.startsWith("include the header"));
  return { ...diagnostic, notes: [...notes, { message: advice }] };
}

function adviceOn(message: string, headers: Record<string, string>): string | undefined {
  const missing = MISSING_HEADER.exec(message)?.[1];
  if (missing && !missing.includes("."))
    return `This editor takes C, and has no headers of C++. For C++, ${OWN_CLANG}pp`;
  if (missing) {
    const names = Object.keys(headers).filter((name) => !name.startsWith("__"));
    return `This editor lacks that header, so write out the declarations that you need. It has only these headers: ${names.sort().join(", ")}. Or else ${OWN_CLANG}`;
  }

  const [, libraryName, result, parameters] = UNDECLARED_LIBRARY_FUNCTION.exec(message) ?? [];
  const name = libraryName ?? UNDECLARED_NAME.exec(message)?.[1];
  if (!name) return undefined;
  const mention = new RegExp(`\\b${name}\\b`);
  const isInHeaders = Object.values(headers).some((content) => mention.test(content));
  if (isInHeaders) return undefined;

  const limit = `The headers here declare only what Run can call, and none has ${name}.`;
  if (libraryName)
    return `${limit} To promote and assemble a call, declare it yourself: ${result}${name}${parameters};`;
  // A mistyped variable is far more common than a name of the library, and needs no advice.
  const isLikelyOfLibrary = message.startsWith("call") || name === "stdin" || name === "errno";
  return isLikelyOfLibrary ? `${limit} If it is part of the C library, declare it yourself.` : undefined;
}
