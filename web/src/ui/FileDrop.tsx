import { useEffect, useState } from "preact/hooks";
import { openFile } from "../document/open-file";

/** Opens a file that is dropped anywhere on the page. */
export function FileDrop() {
  const [dragging, setDragging] = useState(false);

  useEffect(() => {
    const unmounted = new AbortController();
    function onFiles(type: "dragover" | "dragleave" | "drop", handle: (files: FileList) => void) {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        handle(event.dataTransfer.files);
      };
      addEventListener(type, listener, { signal: unmounted.signal });
    }
    onFiles("dragover", () => setDragging(true));
    onFiles("dragleave", () => setDragging(false));
    onFiles("drop", ([file]) => {
      setDragging(false);
      if (file) void openFile(file);
    });
    return () => unmounted.abort();
  }, []);

  return dragging ? <div class="drop-hint">Drop the file to open it</div> : null;
}
