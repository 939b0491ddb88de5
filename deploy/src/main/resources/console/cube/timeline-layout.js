// Where segments and ticks go on the timeline. Positions are shares of its width.
const DAY_MS = 86400000;
const MAX_ROWS = 3;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

/** A time as the clock of the cube's zone shows it, so that all days are equally long. */
const wallClock = (time) => Date.parse(time.replace(/(Z|[+-]\d\d:[\d:]+)$/, "Z"));

/** Adds `from` and `to`. Those of a period's segment are widened to whole days. */
export function withSpan(segment) {
  if (segment.min_time === null) return { ...segment, from: 0, to: DAY_MS };
  const unit = segment.level === "live" ? 1 : DAY_MS;
  const from = Math.floor(wallClock(segment.min_time) / unit) * unit;
  return {
    ...segment,
    from,
    to: Math.max(from + unit, Math.ceil(wallClock(segment.end_time) / unit) * unit),
  };
}

/** The axis over all segments, or over their last days, which a stray future event does not move. */
export function axisOf(segments, days, now) {
  const last = Math.max(...segments.map(({ to }) => to));
  const end = Math.ceil((days ? Math.min(last, now + DAY_MS) : last) / DAY_MS) * DAY_MS;
  const first = Math.floor(Math.min(...segments.map(({ from }) => from)) / DAY_MS) * DAY_MS;
  const start = days ? end - days * DAY_MS : Math.min(first, end - 7 * DAY_MS);
  const at = (time) => Math.min(1, Math.max(0, (time - start) / (end - start)));
  return { start, end, at, place: ({ from, to }) => ({ "--from": at(from), "--to": at(to) }) };
}

/** Gives each of one level's segments a `row`, so that those of one period do not hide each other. */
export function stack(segments) {
  const placed = [];
  for (const segment of segments.toSorted((a, b) => b.events - a.events)) {
    const taken = new Set(
      placed.filter(({ from, to }) => from < segment.to && segment.from < to).map(({ row }) => row),
    );
    let row = 0;
    while (row < MAX_ROWS - 1 && taken.has(row)) row++;
    placed.push({ ...segment, row });
  }
  return placed.sort((a, b) => a.from - b.from);
}

/** About so many ticks at most, on days, Mondays, months or years. */
export function ticks({ start, end, at }, most) {
  const days = (end - start) / DAY_MS;
  const date = (day) => `${day.getUTCDate()} ${MONTHS[day.getUTCMonth()]}`;
  const all = [];
  if (days <= 14 * most) {
    const step = [1, 2, 7, 14].find((each) => days <= each * most);
    // Day 4 since 1970 was a Monday.
    const first = Math.ceil((start / DAY_MS - 4) / step) * step + 4;
    for (let day = first; day * DAY_MS < end; day += step)
      all.push([day * DAY_MS, date(new Date(day * DAY_MS))]);
  } else {
    const months = days / 30 / most;
    const step = [1, 2, 3, 6].find((each) => months <= each) ?? 12 * Math.ceil(months / 12);
    const tick = new Date(start);
    tick.setUTCMonth(0, 1);
    for (; tick < end; tick.setUTCMonth(tick.getUTCMonth() + step)) {
      if (tick >= start)
        all.push([tick.getTime(), `${MONTHS[tick.getUTCMonth()]} ${tick.getUTCFullYear()}`]);
    }
  }
  return all.map(([time, label]) => ({ at: at(time), label }));
}
