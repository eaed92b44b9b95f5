// Export cycles: the file that `sinew cycles` would write for the rig in hand.
import { CYCLE_KINDS } from "sinew-web/three";
import type { Exhibit } from "../exhibit.js";
import { download } from "../ui/dom.js";
import { tell } from "../ui/message.js";
import { addAnimations, type Take, topJoints, withTravel } from "./animations.js";

const FPS = 60;

export async function exportCycles({ actor, walker, asset, stem }: Exhibit, inPlace: boolean): Promise<void> {
  if (!actor || !walker) throw new Error("Cycles need a walker that is switched on.");
  const tops = inPlace ? [] : topJoints(actor, asset.file),
    cycles = CYCLE_KINDS.map((kind) => ({ kind, ...walker.cycle(kind, { fps: FPS }) }));
  const takes = cycles.map(({ kind, poses, worldPoses }): Take => ({
    name: `sinew_${kind}`,
    times: poses.map((_, frame) => frame / FPS),
    poses: poses.map((pose, frame) => withTravel(pose, worldPoses[frame], tops)),
  }));
  const name = `${stem}.cycles.glb`,
    speeds = cycles
      .filter(({ speed }) => speed > 0)
      .map(({ kind, speed }) => `${kind} ${speed.toPrecision(3)}${kind.startsWith("turn") ? "°" : ""}`);
  download(name, await addAnimations(asset.file, actor.rig.skeleton.rest, takes));
  tell(`Saved ${name}: the model, with ${takes.length} loops ${inPlace ? "in place" : "that have root motion"}.`);
  tell(`Speeds a second: ${speeds.join(", ")}.`);
  for (const { kind, warning } of cycles) if (warning) tell(`${kind}: ${warning}.`);
  if (asset.missing.length > 0) tell(`Like the model, it needs ${asset.missing.join(", ")} beside it.`);
}
