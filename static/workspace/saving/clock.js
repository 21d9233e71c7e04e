// How long a person worked on the document in front of them. It is given a monotonic clock, so tests can give their own.

export const IDLE_MS = 30_000;
export const LOOKUP_CAP_MS = 300_000;
// A look-up link that has not taken the person away by then never will: the browser blocked it.
const LOOKUP_OPENS_MS = 5_000;
// The most that the server takes in one change.
const DAY_MS = 86_400_000;

export class Clock {
  #active = 0;
  #verification = 0;
  #away = false;
  #lookupClicked = -Infinity;
  #lookupEnds = -Infinity;
  #now;
  #counted;
  #lastSign;

  /** @param {() => number} now in milliseconds */
  constructor(now) {
    this.#now = now;
    this.#counted = this.#lastSign = now();
  }

  #count() {
    const now = this.#now();
    const until = (/** @type {number} */ limit) => Math.max(0, Math.min(now, limit) - this.#counted);
    if (this.#away) this.#verification += until(this.#lookupEnds);
    else this.#active += until(this.#lastSign + IDLE_MS);
    return (this.#counted = now);
  }

  /** The person is here: they pressed a key, moved the pointer or came back to the tab. */
  touch() {
    this.#lastSign = this.#count();
    this.#away = false;
  }

  leave() {
    if (this.#away) return;
    const now = this.#count();
    this.#away = true;
    this.#lookupEnds = now - this.#lookupClicked <= LOOKUP_OPENS_MS ? now + LOOKUP_CAP_MS : -Infinity;
    this.#lookupClicked = -Infinity;
  }

  /** The absence that follows is verification time. */
  lookUp() {
    this.#lookupClicked = this.#now();
  }

  /** The time since the last call. */
  take() {
    this.#count();
    const [active_ms, verification_ms] = [this.#active, this.#verification].map((ms) =>
      Math.min(Math.round(ms), DAY_MS),
    );
    this.#active = this.#verification = 0;
    return { active_ms, verification_ms };
  }
}
