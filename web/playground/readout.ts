// Says in a few words what a character is doing.
import { type Actor, Body, Outcome, type Processor, type Walker } from "sinew-web/three";
import { Vector3 } from "three";
import type { Exhibit } from "./exhibit.js";

const SOLVERS = ["two_bone", "chain", "grip", "full_body"];
/** Of the character's size. A whole body gives a little to keep its balance. */
const NEAR = 0.001,
  NEAR_FOR_A_BODY = 0.02;
const body = new Body(),
  outcome = new Outcome(),
  tipAt = new Vector3(),
  goalAt = new Vector3();

function pace(walker: Walker, paused: boolean): string {
  const { velocity, standing, blocked, airborne, legLength } = walker.body(body);
  if (airborne) return "in the air";
  if (blocked || standing) return blocked ? "blocked" : "standing";
  return paused ? "paused" : `${(Math.hypot(velocity.x, velocity.y, velocity.z) / legLength).toFixed(1)} leg lengths/s`;
}

/** From a tip to its target as they are drawn, since a weight or a later processor may have parted them. */
function gap(exhibit: Exhibit, actor: Actor, { type, file: { tip, target } }: Processor): number {
  if (type === "grip" || typeof tip !== "string" || !target) return 0;
  const joint = (target as { joint?: string }).joint;
  const goal = joint ? actor.joint(joint).getWorldPosition(goalAt) : exhibit.target(target as string)?.position(goalAt);
  return goal?.distanceTo(actor.joint(tip).getWorldPosition(tipAt)) ?? 0;
}

function reach(exhibit: Exhibit, actor: Actor): string | undefined {
  const solvers = actor.rig.processors.filter(({ type }) => SOLVERS.includes(type));
  const running = solvers.filter(({ key }) => actor.character.outcome(key, outcome).weight > 0);
  const fading = running.some(({ key }) => actor.character.outcome(key, outcome).weight < 0.999);
  if (running.length === 0) return solvers.length > 0 && !actor.walker ? "Switched off" : undefined;
  const near = exhibit.size * (running.some(({ type }) => type === "full_body") ? NEAR_FOR_A_BODY : NEAR);
  const miss = Math.max(...running.map(({ key }) => actor.character.outcome(key, outcome).miss));
  if (miss > near && !fading) return `Out of reach by ${miss.toPrecision(2)}`;
  const apart = Math.max(miss, ...(actor.walker ? running : solvers).map((solver) => gap(exhibit, actor, solver)));
  return apart > near ? `Off target by ${apart.toPrecision(2)}` : fading ? "At part weight" : "On target";
}

export function describeMotion(exhibit: Exhibit, actor: Actor, paused: boolean): string {
  const walking = exhibit.walker ? pace(exhibit.walker, paused) : "walker off";
  const legs = actor.walker && `${actor.walker.body(body).legCount} legs · ${walking}`;
  return [legs, reach(exhibit, actor)].filter(Boolean).join(" · ");
}
