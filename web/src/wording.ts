export const CLANG_COMMAND = "clang -O0 -S -emit-llvm -fno-discard-value-names file.c";

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
