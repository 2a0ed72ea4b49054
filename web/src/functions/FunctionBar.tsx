import { Link } from "lucide-preact";
import { lastGood } from "../compiler/results";
import { share } from "../header/share";
import { plural } from "../wording";
import { FunctionMenu, KeptCount } from "./FunctionMenu";
import { currentFunction, goToFunction } from "./state";

/** The bar above the four panes, for a text with several functions. */
export function FunctionBar() {
  const current = currentFunction.value;
  if (!current) return null;
  return (
    <nav class="function-bar" aria-label="Functions">
      <FunctionMenu current={current} onChoose={(chosen) => goToFunction(chosen)} />
      <KeptCount info={current} />
      <small>
        One of {plural(lastGood.value?.compilation.functions.length ?? 0, "function")}
        {current.name !== current.shortName && <code title={current.name}>{current.name}</code>}
      </small>
      <button type="button" class="button" onClick={() => share((links) => links.linkToFunction(current))}>
        <Link />
        <span>Link to this function</span>
      </button>
    </nav>
  );
}
