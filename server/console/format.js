// Numbers and times as people read them, in the browser's language and zone.

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** Milliseconds in each unit that the server knows too. */
export const UNIT_MS = { ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY, y: 365 * DAY };

export const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** @param {Intl.NumberFormatOptions} options */
const numbers = (options) => new Intl.NumberFormat(undefined, options).format;

/** @param {Intl.DateTimeFormatOptions} options */
export const times = (options) =>
  new Intl.DateTimeFormat(undefined, { hourCycle: "h23", ...options });

export const formatCount = numbers({ maximumFractionDigits: 0 });
export const formatShare = numbers({ style: "percent", maximumFractionDigits: 1 });
const scientific = numbers({ notation: "scientific", maximumSignificantDigits: 4 });
const large = numbers({ maximumFractionDigits: 2 });
const small = numbers({ maximumSignificantDigits: 4 });
const precise = numbers({ maximumSignificantDigits: 12 });

/** @param {number} number */
const isExtreme = (number) => number !== 0 && (Math.abs(number) >= 1e12 || Math.abs(number) < 1e-5);

/** @param {number} number a statistic, of which a few digits are enough */
export function formatRounded(number) {
  return (isExtreme(number) ? scientific : Math.abs(number) < 10 ? small : large)(number);
}

/** @param {number} number a reading or a tick, whose last digits may matter */
export function formatPrecise(number) {
  return (isExtreme(number) ? scientific : precise)(number);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function formatCountOf(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} bytes */
export function formatBytes(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

export const formatTime = times({ dateStyle: "medium", timeStyle: "medium" }).format;

/** @param {number} time */
export function formatAge(time) {
  const age = Date.now() - time;
  const length = Math.abs(age);
  const unit = /** @type {const} */ (["y", "d", "h", "m"]).find((name) => length >= UNIT_MS[name]);
  if (!unit) {
    return "just now";
  }
  const amount = `${Math.floor(length / UNIT_MS[unit])} ${unit === "m" ? "min" : unit}`;
  return age > 0 ? `${amount} ago` : `in ${amount}`;
}
