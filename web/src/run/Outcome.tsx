import type { Execution } from "phiground";
import type { ComponentChildren } from "preact";

/** More than this would take the browser long to lay out. */
const LONGEST = 20_000;

/** What one run gave. `children` say why it stopped. */
export function Outcome({ execution, children }: { execution: Execution; children: ComponentChildren }) {
  const { ending, results, buffers, stdout, stderr } = execution;
  const rows = [
    ...(ending === "returned" ? [{ name: "returns", value: results.join(", ") || "nothing" }] : []),
    ...(ending === "exited" ? [{ name: "exit status", value: results.join() }] : []),
    ...buffers,
    ...(stdout ? [{ name: "prints", value: stdout }] : []),
    ...(stderr ? [{ name: "stderr", value: stderr }] : []),
  ];
  return (
    <>
      {children}
      <dl class="values">
        {rows.map(({ name, value }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              {value.slice(0, LONGEST)}
              {value.length > LONGEST && (
                <small> … and {(value.length - LONGEST).toLocaleString("en")} more characters</small>
              )}
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}
