import { openExample } from "../document/session";
import { examples } from "../examples";
import { Menu } from "../ui/Menu";
import { MenuItem } from "./MenuItem";

export function ExamplesMenu() {
  return (
    <Menu label="Examples">
      {(close) => (
        <ul>
          {examples.map((example) => (
            <li key={example.id}>
              <MenuItem
                title={example.title}
                detail={example.summary}
                onClick={() => {
                  close();
                  openExample(example);
                }}
              />
            </li>
          ))}
        </ul>
      )}
    </Menu>
  );
}
