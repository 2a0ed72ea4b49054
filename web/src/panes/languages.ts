import type { Compilation } from "phiground";

export type IrLanguage = Compilation["language"];

export const IR_LANGUAGES: Record<IrLanguage, { name: string; extension: string }> = {
  mlir: { name: "MLIR", extension: "mlir" },
  llvm: { name: "LLVM IR", extension: "ll" },
  tac: { name: "TAC", extension: "tac" },
};
