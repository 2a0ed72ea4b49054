import type { Executed } from "phiground";

const KINDS = ["ops", "loads", "stores"] as const;

export function Counts({ before, after }: { before: Executed; after: Executed }) {
  return (
    <div class="counts">
      <table>
        <thead>
          <tr>
            <th scope="col">executed</th>
            <th scope="col">before</th>
            <th scope="col">after</th>
            <th scope="col">saved</th>
          </tr>
        </thead>
        <tbody>
          {KINDS.map((kind) => (
            <tr key={kind}>
              <th scope="row">{kind}</th>
              <td class="unchanged">{before[kind].toLocaleString("en")}</td>
              <td class={before[kind] === after[kind] ? "unchanged" : undefined}>
                {after[kind].toLocaleString("en")}
              </td>
              <td class={before[kind] === after[kind] ? "unchanged" : undefined}>
                {(before[kind] - after[kind]).toLocaleString("en").replace("-", "−")}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
