export const CLANG_COMMAND = "clang -O0 -S -emit-llvm -fno-discard-value-names file.c";

export const NOT_LOADED = "A part of the page could not be loaded. Reloading the page may help.";

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

export function pipelineInWords(passes: string[]): string {
  return passes.join(" → ") || "none";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
