import type { Execution } from "phiground";
import type { ComponentChildren } from "preact";
import { LongText } from "./LongText";

/** Shows the results and the output of one run. `children` say why the run stopped, or where its poison came from. */
export function ExecutionDetails({
  execution,
  children,
}: {
  execution: Execution;
  children: ComponentChildren;
}) {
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
