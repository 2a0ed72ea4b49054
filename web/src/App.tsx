import { view } from "./document/state";
import { Header } from "./header/Header";
import { ModeBar } from "./header/ModeBar";
import { LazyClassroom } from "./lesson/LazyClassroom";
import { mode } from "./mode";
import { AssemblyPane } from "./panes/AssemblyPane";
import { InputPane } from "./panes/InputPane";
import { IrPane } from "./panes/IrPane";
import { ReportPane } from "./panes/ReportPane";
import { RunPanel } from "./run/RunPanel";
import { Columns } from "./ui/Columns";
import { FileDrop } from "./ui/FileDrop";
import { NoticeBar } from "./ui/NoticeBar";

export function App() {
  return (
    <>
      {mode.value === "page" && <Header />}
      {view.value !== "playground" ? (
        <LazyClassroom />
      ) : (
        <>
          {mode.value !== "page" && <ModeBar />}
          <Columns
            columns={[
              { name: "input", share: 29, content: <InputPane /> },
              { name: "promoted IR", share: 29, content: <IrPane /> },
              { name: "report", share: 21, content: <ReportPane /> },
              { name: "assembly", share: 21, content: <AssemblyPane /> },
            ]}
          />
          <RunPanel />
        </>
      )}
      <NoticeBar />
      <FileDrop />
    </>
  );
}
