import { lazy } from "../ui/lazy";
import { Menu } from "../ui/Menu";

export const DraftList = lazy(async () => (await import("./DraftList")).DraftList);

export function DraftsMenu() {
  return <Menu label="Drafts">{(close) => <DraftList close={close} />}</Menu>;
}
