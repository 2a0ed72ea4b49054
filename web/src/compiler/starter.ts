// The first result need not wait for the whole compiler. The starter is the same WebAssembly module with only
// the functions that common programs call (see scripts/build-starter.js), so it gives the same answer or traps.

import * as whole from "phiground";
import startStarter, * as starter from "../../pkg/starter.js";

type Compiler = Pick<typeof whole, "compile" | "passes">;

/** Leaves the network to what the page shows next. */
const WHOLE_AFTER_MS = 500;

let isRetired = false;

/** Does a job with the starter for as long as that serves, and then with the whole compiler. */
export async function withCompiler<T>(job: (compiler: Compiler) => T): Promise<T> {
  if (!isRetired) await startStarter().catch(retire);
  if (!isRetired) {
    try {
      const answer = job(starter);
      // If the download fails, the next job that needs it says so.
      setTimeout(() => whole.init().then(retire, () => {}), WHOLE_AFTER_MS);
      return answer;
    } catch {
      retire();
    }
  }
  await whole.init();
  return job(whole);
}

function retire(): void {
  isRetired = true;
}
