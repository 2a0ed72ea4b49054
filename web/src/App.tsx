import { view } from "./document/state";
import { FunctionBar } from "./functions/lazy";
import { hasSeveralFunctions } from "./functions/state";
import { Header } from "./header/Header";
import { mode } from "./mode";
import { DownloadBar } from "./network/DownloadNote";
import { AssemblyPane } from "./panes/AssemblyPane";
import { IrPane } from "./panes/IrPane";
import { ReportPane } from "./panes/ReportPane";
import { SourceColumn } from "./panes/SourceColumn";
import { isOpen } from "./run/RunButton";
import { Columns } from "./ui/Columns";
import { FileDrop } from "./ui/FileDrop";
import { lazy } from "./ui/lazy";
import { NoticeBar } from "./ui/NoticeBar";

const Classroom = lazy(async () => (await import("./lesson/Classroom")).Classroom);
const ModeBar = lazy(async () => (await import("./header/ModeBar")).ModeBar);
const RunPanel = lazy(async () => (await import("./run/RunPanel")).RunPanel);

export function App() {
  return (
    <>
      {mode.value === "page" && <Header />}
      {view.value !== "playground" ? (
        <Classroom />
      ) : (
        <>
          {mode.value !== "page" && <ModeBar />}
          {hasSeveralFunctions.value && <FunctionBar />}
          <Columns
            columns={[
              { name: "input", share: 29, content: <SourceColumn /> },
              { name: "promoted IR", share: 29, content: <IrPane /> },
              { name: "report", share: 21, content: <ReportPane /> },
              { name: "assembly", share: 21, content: <AssemblyPane /> },
            ]}
          />
          {isOpen.value && <RunPanel />}
        </>
      )}
      <DownloadBar />
      <NoticeBar />
      <FileDrop />
    </>
  );
}
