// Loads the WebAssembly instance, and replaces it after a crash.
//
// A trap, such as a failed allocation, ends a call without running any of Rust's destructors. The instance's
// heap stays full, its stack pointer is wrong, and its data may be half changed. So every call goes through
// `guarded`, which then starts a new instance of the same compiled module and lets the old memory go.

import instantiate, { enterInstance, type InitInput, retireInstance } from "../pkg/phiground.js";

/** A call ran out of memory or stack, or hit a bug in Phiground. The next call gets a new instance. */
export class CrashError extends Error {
  override name = "CrashError";
}

let loading: Promise<void> | undefined;
let state: "unloaded" | "idle" | "busy" | "crashed" = "unloaded";
let crashes = 0;

/** Tells the instances apart, so that an object can know whether its own is still running. */
export function instanceNumber(): number {
  return crashes;
}

/** Loads the module once, however often it is called. Only a load that has failed is made again. */
export function load(source?: () => Promise<InitInput>): Promise<void> {
  loading ??= instantiate(source && { module_or_path: source() }).then(
    () => {
      state = "idle";
    },
    (error) => {
      loading = undefined;
      throw error;
    },
  );
  return loading;
}

/** Makes a call into WebAssembly. If the call crashes, this replaces the instance and throws a `CrashError`. */
export function guarded<Result>(call: () => Result): Result {
  if (state === "unloaded") throw new Error("Phiground is not loaded yet: await init() first");
  // If the inner call crashed, the outer one would go on with the memory of another instance.
  if (state === "busy") throw new Error("Phiground cannot be called while another of its calls is running");
  if (state === "crashed") replaceInstance();

  state = "busy";
  try {
    const result = call();
    state = "idle";
    return result;
  } catch (error) {
    // The state is set before any function is called, since the stack may have no room for one.
    state = "crashed";
    // The Rust side returns a `TypeError` for a bad argument, and no other error.
    if (error instanceof TypeError) {
      state = "idle";
      throw error;
    }
    crashes += 1;
    try {
      replaceInstance();
    } catch {
      // The host has no memory or stack to spare just now. The state stays "crashed", so the next call tries again.
    }
    // The trap is not attached as a `cause`, because its stack trace would keep the old memory alive.
    throw new CrashError(describeCrash(error));
  }
}

function replaceInstance(): void {
  retireInstance();
  enterInstance();
  state = "idle";
}

/** Each engine has its own words for a trap, and none of them names the reason. */
function describeCrash(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  if (error instanceof WebAssembly.RuntimeError) {
    // A panic throws its message instead of trapping, which leaves a failed allocation as Rust's only abort.
    if (/unreachable/i.test(message)) return "Phiground ran out of memory";
    // Rust's stack grows down towards address 0, and safe code can leave the memory in no other way.
    if (/out of bounds/i.test(message)) return "Phiground ran out of stack";
  }
  if (/call stack|too much recursion/i.test(message)) return "Phiground ran out of stack";
  return `Phiground crashed: ${message}`;
}
