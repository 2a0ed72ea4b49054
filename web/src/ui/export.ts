/**
 * Tells whether the text was copied. Safari refuses a write that comes after an `await`, so a caller whose text
 * is not ready passes a promise of it. If that promise rejects, the clipboard stays as it was.
 */
export async function copy(text: string | Promise<string>): Promise<boolean> {
  try {
    if (typeof text === "string" || typeof ClipboardItem === "undefined") {
      await navigator.clipboard.writeText(typeof text === "string" ? text : await text);
    } else {
      const blob = text.then((ready) => new Blob([ready], { type: "text/plain" }));
      await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
    }
    return true;
  } catch {
    return false;
  }
}

export function download(text: string, fileName: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = fileName;
  link.click();
  URL.revokeObjectURL(link.href);
}
