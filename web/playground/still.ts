import type { Character } from "sinew-web";

/** The settings that make a change take time. At 0, each is instant. */
const EASINGS = /\.(lerp_weight|max_speed|enable_time|disable_time|fade_time)$/;

/** Runs `update` with nothing easing, so that an update of no time gives what a while would. */
export function withoutEasing(character: Character, update: () => void): void {
  const eased = character.rig
    .names("setting")
    .filter((key) => EASINGS.test(key))
    .map((key) => ({ key, value: character.get(key) }))
    .filter(({ value }) => typeof value === "number" && value > 0);
  for (const { key } of eased) character.set(key, 0);
  try {
    update();
  } finally {
    for (const { key, value = 0 } of eased) character.set(key, value);
  }
}
