// Figures in words. An answer's own values never pass through here: see sql/cells.js.
const NONE = "–";
const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
export const count = (number) =>
  number === null || number === undefined ? NONE : whole.format(number);
export const brief = (number) => short.format(number);
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const capital = (word) => word[0].toUpperCase() + word.slice(1);
export const rate = (number) => (number > 0 && number < 10 ? number.toFixed(1) : count(number));

export function bytes(size) {
  // The factor turns what would round to 1000 kB into 1.0 MB.
  const power = Math.min(4, Math.floor(Math.log10(Math.max(size, 1) * 1.00005) / 3));
  const scaled = size / 1000 ** power;
  return `${scaled.toFixed(power > 0 ? 1 : 0)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

export function duration(seconds) {
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  if (seconds < 120) return `${Math.round(seconds)} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  if (seconds < 172800) return `${Math.round(seconds / 3600)} h`;
  return `${Math.round(seconds / 86400)} days`;
}

export function ago(time, now) {
  if (!time) return NONE;
  const seconds = Math.round((now - Date.parse(time)) / 1000);
  if (seconds < 2) return "just now";
  return `${seconds < 10 ? `${seconds} s` : duration(seconds)} ago`;
}

/** An ISO time as its own zone's clock shows it, to the minute. */
export const minute = (time) => time.slice(0, 16).replace("T", " ");
