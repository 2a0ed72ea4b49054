import type { Execution } from "phiground";

const KINDS = ["ops", "loads", "stores"] as const;

export function Counts({ before, after }: { before: Execution; after: Execution }) {
  // Runs that stopped early may have stopped at different points, so their difference is no saving.
  const areFinished = !before.stop && !after.stop;
  return (
    <div class="counts">
      <table>
        <thead>
          <tr>
            <th scope="col">executed</th>
            <th scope="col">before</th>
            <th scope="col">after</th>
            {areFinished && <th scope="col">saved</th>}
          </tr>
        </thead>
        <tbody>
          {KINDS.map((kind) => {
            const saved = before.executed[kind] - after.executed[kind];
            const tone = saved === 0 ? "unchanged" : undefined;
            return (
              <tr key={kind}>
                <th scope="row">{kind}</th>
                <td class="unchanged">{before.executed[kind].toLocaleString("en")}</td>
                <td class={tone}>{after.executed[kind].toLocaleString("en")}</td>
                {areFinished && <td class={tone}>{saved.toLocaleString("en")}</td>}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
