import type { Execution } from "phiground";
import type { ComponentChildren } from "preact";
import { LongText } from "./LongText";

/** What one run gave. `children` say why it stopped, or where its poison came from. */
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
              <LongText text={value} fileName="output.txt" />
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}
