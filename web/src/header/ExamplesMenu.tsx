import { lazy } from "../ui/lazy";
import { Menu } from "../ui/Menu";

export const ExampleList = lazy(async () => (await import("./ExampleList")).ExampleList);

export function ExamplesMenu() {
  return <Menu label="Examples">{(close) => <ExampleList close={close} />}</Menu>;
}
