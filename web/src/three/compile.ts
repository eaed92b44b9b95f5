// From a model and a rig file to a rig.
import {
  Builder,
  Clip,
  type ProcessorFile,
  Rig,
  type RigFile,
  type RigSource,
  settingsOf,
  SinewError,
  type Skeleton,
} from "../index.js";
import type { BoundClip } from "./clips.js";
import type { Model } from "./model.js";
import { hasSecondaryMotion } from "./vrm.js";

/** A clip's name, "#0" for the first clip, or "auto" for all that are cycles. A group is a parameter's name. */
export type StyleChoice = string | { clip: string; group?: string };
export type Styles = StyleChoice | readonly StyleChoice[];

const NO_LEGS = `the rig has no walker; if no legs were found, list them as {"type": "walker", "legs": [{"root": HIP, "tip": FOOT}]}`;

/** Why a rig has none. */
export function noWalker(): string {
  return settingsOf("walker").length > 0 ? NO_LEGS : "sinew-lite.wasm has no walker; load sinew.wasm in its place";
}

export function withBuilder<Result>(work: (builder: Builder) => Result): Result {
  const builder = new Builder();
  try {
    return work(builder);
  } finally {
    builder.dispose();
  }
}

export function createClip(skeleton: Skeleton, { name, channels }: BoundClip): Clip {
  try {
    return new Clip(skeleton, channels);
  } catch (error) {
    throw error instanceof SinewError ? new SinewError(`the clip "${name}": ${error.message}`) : error;
  }
}

function lendClips(builder: Builder, skeleton: Skeleton, { clips }: Model): void {
  for (const bound of clips) {
    const clip = createClip(skeleton, bound);
    try {
      builder.addClip(bound.name, clip);
    } finally {
      clip.dispose();
    }
  }
}

function walkersOf(builder: Builder): { key: string; file: ProcessorFile }[] {
  return ((JSON.parse(builder.write()) as RigFile).sets ?? []).flatMap(({ name, processors = [] }) =>
    processors
      .filter(({ type }) => type === "walker")
      .map((file) => ({ key: `${name}.${file.name ?? file.type}`, file })),
  );
}

export function giveStyles(builder: Builder, styles: Styles): void {
  const walker = walkersOf(builder).at(0);
  if (!walker) throw new SinewError(`there are styles, but ${noWalker()}`);
  // As JSON, so that a name with a comma in it, or one that looks like a number, stays a name.
  builder.set(`${walker.key}.styles`, JSON.stringify(styles));
}

/** Clips are copied only for a rig that uses them. */
export function finishRig(builder: Builder, skeleton: Skeleton, model: Model): Rig {
  if (walkersOf(builder).some(({ file }) => [file.styles ?? []].flat().length > 0)) lendClips(builder, skeleton, model);
  return new Rig(builder, skeleton);
}

export function compile(skeleton: Skeleton, model: Model, source?: RigSource, name?: string, styles?: Styles): Rig {
  const { vrmJson } = model;
  return withBuilder((builder) => {
    if (vrmJson && (source === undefined || !withBuilder((given) => hasSecondaryMotion(given.read(source, name)))))
      builder.readVrm(skeleton, vrmJson);
    // Before the proposal, which leaves what the clips move without springs.
    if (styles !== undefined) lendClips(builder, skeleton, model);
    if (source === undefined) builder.propose(skeleton);
    else builder.read(source, name);
    if (styles === undefined) return finishRig(builder, skeleton, model);
    giveStyles(builder, styles);
    return new Rig(builder, skeleton);
  });
}
