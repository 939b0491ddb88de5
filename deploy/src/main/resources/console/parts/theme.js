// Light or dark: the system's choice, until the user makes their own.
const KEY = "tidecube.theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** Fires "change", for what is painted on a canvas. */
export const themes = new EventTarget();

export function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem(KEY) ?? "";
  themes.dispatchEvent(new Event("change"));
}

export function toggleTheme() {
  if (localStorage.getItem(KEY) === (systemIsDark.matches ? "light" : "dark"))
    localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, systemIsDark.matches ? "light" : "dark");
  applyTheme();
}

/** What a color variable of the style sheet comes to now, as `rgb(...)`. */
export function color(variable) {
  const probe = document.documentElement.appendChild(document.createElement("span"));
  probe.style.color = `var(${variable})`;
  const resolved = getComputedStyle(probe).color;
  probe.remove();
  return resolved;
}

systemIsDark.addEventListener("change", applyTheme);
