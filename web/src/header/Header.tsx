import { FilePlus, FolderOpen, Link } from "lucide-preact";
import { useRef } from "preact/hooks";
import { openFile } from "../document/open-file";
import { openBlank } from "../document/session";
import { view } from "../document/state";
import { focusNextInput } from "../editor/input";
import { PassesMenu } from "../pipeline/PassesMenu";
import { RunButton } from "../run/RunButton";
import { DraftsMenu } from "./DraftsMenu";
import { ExamplesMenu } from "./ExamplesMenu";
import { share } from "./share";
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
        <NewButton />
        <OpenButton />
      </div>
      <div class="pipeline">
        <PassesMenu />
      </div>
      <ViewSwitch />
      <div class="actions">
        <ThemeButton />
        {view.value === "playground" && <RunButton />}
        <button type="button" class="button primary" onClick={() => share((links) => links.linkToDocument())}>
          <Link />
          Share
        </button>
      </div>
    </header>
  );
}

function NewButton() {
  function startAfresh() {
    openBlank();
    focusNextInput();
  }
  return (
    <button type="button" class="button" onClick={startAfresh}>
      <FilePlus />
      New
    </button>
  );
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
