import { options } from "../document/state";
import { lazy } from "../ui/lazy";
import { Menu } from "../ui/Menu";
import { pipelineInWords } from "../wording";

export const PipelineEditor = lazy(async () => (await import("./PipelineEditor")).PipelineEditor);

export function PassesMenu() {
  return (
    <Menu label="Passes" detail={pipelineInWords(options.value.passes)}>
      {() => <PipelineEditor />}
    </Menu>
  );
}
