import { effect, signal } from "@preact/signals";
import { Moon, Sun } from "lucide-preact";
import * as v from "valibot";
import { load, store } from "../storage";
import { IconButton } from "../ui/IconButton";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (systemIsDark.matches ? "dark" : "light");
const preferredTheme = () => load("theme", v.picklist(["light", "dark"])) ?? systemTheme();

const theme = signal(preferredTheme());

systemIsDark.addEventListener("change", () => {
  theme.value = preferredTheme();
});

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

export function ThemeButton() {
  const other = theme.value === "dark" ? "light" : "dark";
  function switchTheme() {
    theme.value = other;
    // Choosing what the system has goes back to following it.
    store("theme", other === systemTheme() ? null : other);
  }
  return (
    <IconButton
      icon={other === "dark" ? Moon : Sun}
      label={`Switch to the ${other} theme`}
      onClick={switchTheme}
    />
  );
}
