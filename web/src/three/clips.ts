// three.js's animation clips as Sinew's channels.
import {
  type AnimationClip,
  type Interpolant,
  InterpolateDiscrete,
  InterpolateLinear,
  type KeyframeTrack,
  type Object3D,
  PropertyBinding,
} from "three";
import type { Channel } from "../index.js";

export interface BoundClip {
  name: string;
  channels: Channel[];
  /** The tracks that move something which is no joint of the model. */
  strays: string[];
}

interface InterpolantMaker {
  (): Interpolant;
  isInterpolantFactoryMethodGLTFCubicSpline?: true;
}

const PATHS: Partial<Record<string, Channel["path"]>> = {
  position: "translation",
  quaternion: "rotation",
  scale: "scale",
};
const SAMPLES_A_KEY = 8;

/** Curves that glTF lacks are sampled. */
function keysOf(track: KeyframeTrack): Pick<Channel, "interpolation" | "times" | "values"> {
  const { times, values } = track,
    curved = track as KeyframeTrack & { createInterpolant: InterpolantMaker };
  if (curved.createInterpolant.isInterpolantFactoryMethodGLTFCubicSpline)
    return { interpolation: "cubic", times, values };
  if (track.getInterpolation() === InterpolateDiscrete) return { interpolation: "step", times, values };
  if (track.getInterpolation() === InterpolateLinear) return { times, values };
  const curve = curved.createInterpolant();
  const samples = Array.from({ length: SAMPLES_A_KEY * (times.length - 1) + 1 }, (_, sample) => {
    const key = Math.floor(sample / SAMPLES_A_KEY),
      share = sample / SAMPLES_A_KEY - key;
    return share === 0 ? times[key] : times[key] + share * (times[key + 1] - times[key]);
  });
  return { times: samples, values: samples.flatMap((time) => [...curve.evaluate(time)]) };
}

/** Finds each track's joint as a mixer on `root` would. A clip with no name goes by its number. */
export function bindClips(root: Object3D, joints: readonly Object3D[], clips: readonly AnimationClip[]): BoundClip[] {
  const ids = new Map<unknown, number>(joints.map((joint, id) => [joint, id]));
  const found = new Map<string, number | undefined>();
  const jointOf = (name: string): number | undefined =>
    (found.has(name) ? found : found.set(name, ids.get(PropertyBinding.findNode(root, name)))).get(name);

  return clips.map(({ name, tracks }, index) => {
    const bound: BoundClip = { name: name || `#${index}`, channels: [], strays: [] };
    for (const track of tracks) {
      const { nodeName, objectName, objectIndex, propertyName, propertyIndex } = PropertyBinding.parseTrackName(
        track.name,
      );
      const path = PATHS[propertyName];
      if (!path && propertyName !== "rotation") continue;
      const joint = jointOf(objectName === "bones" ? objectIndex : nodeName);
      if (joint === undefined || !path || propertyIndex) bound.strays.push(track.name);
      else bound.channels.push({ joint, path, ...keysOf(track) });
    }
    return bound;
  });
}
