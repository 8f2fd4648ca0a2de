import "../embed/element";
import { keepOffline } from "../glue/offline";
import "./guide.css";

/** The theme that the reader chose in the playground's settings, if any. */
function chosenTheme(): string {
  try {
    const settings = JSON.parse(localStorage.getItem("foreknown.settings") ?? "{}") as { theme?: string | null };
    return settings.theme ?? "";
  } catch {
    return "";
  }
}

function followTheme(): void {
  const theme = chosenTheme();
  document.documentElement.style.colorScheme = theme;
  for (const playground of document.querySelectorAll("foreknown-playground")) playground.setAttribute("theme", theme);
}

followTheme();
addEventListener("storage", followTheme);
addEventListener("load", keepOffline);
