import { cText } from "../c/state";
import { lazy } from "../ui/lazy";
import { InputPane } from "./InputPane";

const CPane = lazy(async () => (await import("../c/CPane")).CPane);

/** The first column: the input, and above it the C that it comes from, if the document has any. */
export function SourceColumn() {
  if (cText.value === undefined) return <InputPane />;
  return (
    <div class="source-column">
      <CPane />
      <InputPane />
    </div>
  );
}
