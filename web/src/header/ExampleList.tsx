import { openExample } from "../document/session";
import { view } from "../document/state";
import { examples } from "../examples";
import { guide } from "../guide";
import { openGuided } from "../guide/open";
import { MenuItem } from "./MenuItem";

export function ExampleList({ close }: { close: () => void }) {
  const [list, open] = view.value === "playground" ? [examples, openExample] : [guide, openGuided];
  return (
    <ul>
      {list.map((example) => (
        <li key={example.id}>
          <MenuItem
            title={example.title}
            detail={example.summary}
            onClick={() => {
              close();
              open(example);
            }}
          />
        </li>
      ))}
    </ul>
  );
}
