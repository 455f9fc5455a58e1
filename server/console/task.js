import { setText } from "./dom.js";

/** @typedef {(signal: AbortSignal) => Promise<void>} Work */

/** How often what is on show is read again. */
const PACE_MS = 2000;

/** Slow work rests this many times as long as it took, so an open tab never loads the server. */
const REST_RATIO = 5;
const MAX_REST_MS = 30_000;

/** Loading for one part of the page. New work aborts the old, so a late reply is never shown. */
export class Task {
  #controller = new AbortController();
  #notice;
  #region;

  /**
   * @param {HTMLElement} notice shows the cause of a failure
   * @param {HTMLElement} [region] is marked busy until the work has run once
   */
  constructor(notice, region) {
    this.#notice = notice;
    this.#region = region;
  }

  /** @param {Work} work */
  run(work) {
    this.#attempt(work, this.#restart());
  }

  /**
   * Runs it again and again, while the tab is visible.
   * @param {Work} work
   */
  async follow(work) {
    const signal = this.#restart();
    while (!signal.aborted) {
      const began = performance.now();
      await this.#attempt(work, signal);
      const tookMs = performance.now() - began;
      await rest(Math.max(PACE_MS, Math.min(REST_RATIO * tookMs, MAX_REST_MS)));
    }
  }

  stop() {
    this.#controller.abort();
    this.#report("");
  }

  #restart() {
    this.stop();
    this.#controller = new AbortController();
    this.#region?.setAttribute("aria-busy", "true");
    return this.#controller.signal;
  }

  /**
   * @param {Work} work
   * @param {AbortSignal} signal
   */
  async #attempt(work, signal) {
    const failure = await work(signal).then(
      () => "",
      (error) => error.message,
    );
    if (!signal.aborted) {
      this.#report(failure);
    }
  }

  /** @param {string} failure */
  #report(failure) {
    setText(this.#notice, failure);
    this.#region?.removeAttribute("aria-busy");
  }
}

/**
 * A hidden tab gets no animation frames, so this also waits until the tab is seen.
 * @param {number} ms
 */
function rest(ms) {
  return new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), ms));
}
