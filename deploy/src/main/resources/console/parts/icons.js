const SVG = "http://www.w3.org/2000/svg";

const PATHS = {
  overview: "M2.5 2.5h4.5v6H2.5zM9.5 2.5h4v3h-4zM9.5 8h4v5.5h-4zM2.5 11h4.5v2.5H2.5z",
  sql: "M3 4.5 6.5 8 3 11.5M8.5 12H13",
  plus: "M8 3v10M3 8h10",
  play: "M5 3.2v9.6L12.5 8z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  stop: "M4 4h8v8H4z",
  compact: "M8 1.5V6M6 4.2 8 6l2-1.8M8 14.5V10M6 11.8 8 10l2 1.8M2.5 8h11",
  optimize: "M9 1.8 3.5 9H8l-1 5.2L12.5 7H8z",
  download: "M8 2.5v8M5 7.5l3 3 3-3M3 13.5h10",
  theme:
    "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM8 2.5v11M8 5.5l3.5-1.4M8 8.5l5-2M8 11.5l5.3-2.2",
  leave: "M6.5 2.5H3v11h3.5M7 8h6.5M11 5.5 13.5 8 11 10.5",
};

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
