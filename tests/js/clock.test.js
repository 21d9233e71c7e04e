import assert from "node:assert/strict";
import { test } from "node:test";
import { Clock, IDLE_MS, LOOKUP_CAP_MS } from "../../static/workspace/saving/clock.js";

function day() {
  let now = 0;
  const clock = new Clock(() => now);
  const wait = (seconds) => (now += seconds * 1000);
  const work = (seconds) => {
    clock.touch();
    for (let second = 0; second < seconds; second++) (wait(1), clock.touch());
  };
  return { clock, wait, work };
}

test("time away from the tab does not count", () => {
  const { clock, wait, work } = day();
  work(10);
  clock.leave();
  wait(20);
  work(5);
  assert.deepEqual(clock.take(), { active_ms: 15_000, verification_ms: 0 });
  assert.equal(clock.take().active_ms, 0);
});

test("an idle stretch counts once, up to the allowance, however often the clock is read", () => {
  const { clock, wait, work } = day();
  work(30);
  wait(300);
  const early = clock.take().active_ms;
  wait(300);
  work(20);
  assert.equal(early + clock.take().active_ms, 50_000 + IDLE_MS);
});

test("only the absence right after a look-up is verification, up to the cap", () => {
  const { clock, wait, work } = day();
  const away = (seconds) => (clock.leave(), clock.leave(), wait(seconds), work(0), clock.take().verification_ms);
  clock.lookUp();
  assert.equal(away(2), 2000);
  assert.equal(away(40), 0);
  clock.lookUp();
  assert.equal(away(3600), LOOKUP_CAP_MS);
  clock.lookUp();
  work(20);
  assert.equal(away(40), 0);
});
