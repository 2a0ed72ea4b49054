import type { Report, Stage, Tally } from "phiground";
import { COUNTED, nonZero, outcomeOf } from "./text";

export function Stages({ report }: { report: Report }) {
  const { stages } = report;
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
              <tr key={index}>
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
      {stages.map((stage, index) => (
        <StageDetails key={`${index} ${stage.name}`} stage={stage} report={report} />
      ))}
    </>
  );
}

function StageDetails({ stage, report }: { stage: Stage; report: Report }) {
  const { word, tone } = outcomeOf(stage, report);
  return (
    <details class="stage">
      <summary>
        <code>{stage.name}</code> <span class={`outcome ${tone}`}>{word}</span>
        <Tallies tallies={stage.changes} />
      </summary>
      <p>The verifier checked</p>
      <Tallies tallies={stage.checks} />
    </details>
  );
}

function Tallies({ tallies }: { tallies: Tally[] }) {
  return nonZero(tallies).map(({ name, count }) => (
    <small key={name} class="tally">
      {name} <span>{count.toLocaleString("en")}</span>
    </small>
  ));
}
