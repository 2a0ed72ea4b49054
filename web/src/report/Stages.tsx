import type { Stage, Tally } from "phiground";
import { COUNTED, nonZero } from "./text";

export function Stages({ stages }: { stages: Stage[] }) {
  if (stages.length === 0) return null;
  return (
    <>
      <h3>Stages</h3>
      <div class="counts">
        <table>
          <thead>
            <tr>
              <th scope="col">after</th>
              {COUNTED.map((name) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {stages.map(({ name, counts }, index) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                {COUNTED.map((key) => (
                  <td
                    key={key}
                    class={counts[key] === stages[index - 1]?.counts[key] ? "unchanged" : undefined}
                  >
                    {counts[key]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {stages.map(({ name, ok, checks, changes }) => (
        <details key={name} class="stage">
          <summary>
            <code>{name}</code>{" "}
            <span class={`outcome ${ok ? "good" : "error"}`}>{ok ? "verified" : "invalid"}</span>
            <Tallies tallies={changes} />
          </summary>
          <p>The verifier checked</p>
          <Tallies tallies={checks} />
        </details>
      ))}
    </>
  );
}

function Tallies({ tallies }: { tallies: Tally[] }) {
  return nonZero(tallies).map(({ name, count }) => (
    <small key={name} class="tally">
      {name} <span>{count.toLocaleString("en")}</span>
    </small>
  ));
}
