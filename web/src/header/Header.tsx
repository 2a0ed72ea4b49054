import { FolderOpen, Link } from "lucide-preact";
import { useRef } from "preact/hooks";
import { openFile, permalink } from "../document/session";
import { view } from "../document/state";
import { complain, inform } from "../notice";
import { RunButton } from "../run/RunButton";
import { copy } from "../ui/export";
import { DraftsMenu } from "./DraftsMenu";
import { ExamplesMenu } from "./ExamplesMenu";
import { PassesMenu } from "./PassesMenu";
import { ThemeButton } from "./ThemeButton";
import { ViewSwitch } from "./ViewSwitch";

export function Header() {
  return (
    <header class="header">
      <h1>
        <img src="icon.svg" alt="" width={22} height={22} />
        Phiground
      </h1>
      <div class="sources">
        <ExamplesMenu />
        <DraftsMenu />
        <OpenButton />
      </div>
      <div class="pipeline">
        <PassesMenu />
      </div>
      <ViewSwitch />
      <div class="actions">
        <ThemeButton />
        {view.value === "playground" && <RunButton />}
        <button type="button" class="button primary" onClick={share}>
          <Link />
          Share
        </button>
      </div>
    </header>
  );
}

async function share() {
  const link = await permalink();
  if (await copy(link)) inform("Link copied. It holds the text and the options.");
  else complain("The browser did not allow copying. Here is the link:", link);
}

function OpenButton() {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" class="button" onClick={() => picker.current?.click()}>
        <FolderOpen />
        Open
      </button>
      <input
        type="file"
        hidden
        ref={picker}
        onChange={({ currentTarget }) => {
          const [file] = currentTarget.files ?? [];
          if (file) void openFile(file);
          // Otherwise choosing the same file again would be no change.
          currentTarget.value = "";
        }}
      />
    </>
  );
}
