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

/** Objects, by name, whose tracks are meant for a joint, with what makes each of their keys the joint's. */
export type Proxies = Map<string, { joint: Object3D } & Partial<Record<Channel["path"], (key: number[]) => number[]>>>;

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

type Keys = Pick<Channel, "interpolation" | "times" | "values">;

const curveOf = (track: KeyframeTrack): { createInterpolant: InterpolantMaker } => track as never;
const isCubic = (track: KeyframeTrack): boolean =>
  curveOf(track).createInterpolant.isInterpolantFactoryMethodGLTFCubicSpline === true;

function sampled(track: KeyframeTrack, convert = (key: number[]) => key): Keys {
  const { times } = track,
    curve = curveOf(track).createInterpolant(),
    step = track.getInterpolation() === InterpolateDiscrete;
  const each = step || track.getInterpolation() === InterpolateLinear ? 1 : SAMPLES_A_KEY;
  const samples = Array.from({ length: each * (times.length - 1) + 1 }, (_, sample) => {
    const key = Math.floor(sample / each),
      share = sample / each - key;
    return share === 0 ? times[key] : times[key] + share * (times[key + 1] - times[key]);
  });
  const values = samples.flatMap((time) => convert([...curve.evaluate(time)]));
  return { interpolation: step ? "step" : "linear", times: samples, values };
}

/** Curves that glTF lacks are sampled. */
function keysOf(track: KeyframeTrack): Keys {
  const { times, values } = track;
  if (isCubic(track)) return { interpolation: "cubic", times, values };
  if (track.getInterpolation() === InterpolateDiscrete) return { interpolation: "step", times, values };
  return track.getInterpolation() === InterpolateLinear ? { times, values } : sampled(track);
}

/** Finds each track's joint as a mixer on `root` would. A clip with no name goes by its number. */
export function bindClips(
  { root, joints, proxies }: { root: Object3D; joints: readonly Object3D[]; proxies?: Proxies },
  clips: readonly AnimationClip[],
): BoundClip[] {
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
      const proxy = proxies?.get(nodeName),
        convert = path && proxy?.[path];
      const joint = convert ? jointOf(proxy.joint.name) : jointOf(objectName === "bones" ? objectIndex : nodeName);
      if (joint === undefined || !path || propertyIndex) bound.strays.push(track.name);
      else bound.channels.push({ joint, path, ...(convert ? sampled(track, convert) : keysOf(track)) });
    }
    return bound;
  });
}
