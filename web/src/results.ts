// What a character reports. Make one of each and hand it in again, and a frame makes no garbage.
import type { Pointer } from "./exports.js";
import { getInt, getPoint, getRotation, getVector, heap } from "./memory.js";
import { BODY, EVENT, EVENT_INFO, FOOT, OUTCOME, SET_STATUS, STYLE } from "./structs.js";
import { rotation, vector } from "./types.js";

/** What a processor did in the last update. */
export class Outcome {
  /** 0 when it was skipped. */
  weight = 0;
  /** The furthest that a solve ended from its goal, in model units. */
  miss = 0;
  /** Likewise for rotations and directions, in degrees. */
  turnMiss = 0;

  /** @internal */
  read(at: Pointer): this {
    this.weight = heap().getFloat32(at + OUTCOME.weight, true);
    this.miss = heap().getFloat32(at + OUTCOME.miss, true);
    this.turnMiss = heap().getFloat32(at + OUTCOME.turnMiss, true);
    return this;
  }
}

export class SetStatus {
  /** On, or fading in. */
  enabled = false;
  fade = 0;
  finalWeight = 0;
  /** The index of the gate that holds it down most, or -1. */
  gate = -1;

  /** @internal */
  read(at: Pointer): this {
    this.enabled = heap().getUint8(at + SET_STATUS.enabled) !== 0;
    this.fade = heap().getFloat32(at + SET_STATUS.fade, true);
    this.finalWeight = heap().getFloat32(at + SET_STATUS.finalWeight, true);
    this.gate = getInt(at + SET_STATUS.gate);
    return this;
  }
}

const EVENT_TYPES = [
  "footfall",
  "enabled",
  "disabled",
  "weight_changed",
  "takeoff",
  "landing",
  "footfall_missed",
  "waypoint_missed",
] as const;

export class CharacterEvent {
  type: (typeof EVENT_TYPES)[number] = "footfall";
  /** The id of the processor, or for an event of a set, of the set. */
  source = 0;
  leg = 0;
  weight = 0;
  readonly point = vector();
  readonly normal = vector();
  surface = 0;
  /** World units a second: upwards at a take-off, and downwards at a landing. */
  speed = 0;

  /** @internal */
  read(info: Pointer): this {
    const at = info + EVENT_INFO.event;
    this.speed = heap().getFloat32(info + EVENT_INFO.speed, true);
    this.type = EVENT_TYPES[getInt(at + EVENT.type)];
    this.source = getInt(at + EVENT.source);
    this.leg = getInt(at + EVENT.leg);
    this.weight = heap().getFloat32(at + EVENT.weight, true);
    getPoint(at + EVENT.point, this.point);
    getVector(at + EVENT.normal, this.normal);
    this.surface = heap().getUint32(at + EVENT.surface, true);
    return this;
  }
}

/** A walker's body, in world space. */
export class Body {
  /** The middle of the hips. */
  readonly position = vector();
  /** From the rest pose to the world. */
  readonly rotation = rotation();
  readonly velocity = vector();
  /** The point of the surface under the hips. */
  readonly ground = vector();
  legLength = 0;
  legCount = 0;
  /** At rest, with every foot down. */
  standing = false;
  /** It wants to go on, and finds no way. */
  blocked = false;
  /** 0 to 1 through a stride, from the lift of the left hind foot. It stops while the walker stands. */
  phase = 0;
  /** It jumps or falls. */
  airborne = false;
  /** How far its steering moved and turned the root in the last update. */
  readonly rootMotion = vector();
  readonly rootTurn = rotation();

  /** @internal */
  read(at: Pointer): this {
    getPoint(at + BODY.position, this.position);
    getRotation(at + BODY.rotation, this.rotation);
    getVector(at + BODY.velocity, this.velocity);
    getPoint(at + BODY.ground, this.ground);
    this.legLength = heap().getFloat32(at + BODY.legLength, true);
    this.legCount = getInt(at + BODY.legCount);
    this.standing = heap().getUint8(at + BODY.standing) !== 0;
    this.blocked = heap().getUint8(at + BODY.blocked) !== 0;
    this.phase = heap().getFloat32(at + BODY.phase, true);
    this.airborne = heap().getUint8(at + BODY.airborne) !== 0;
    getVector(at + BODY.rootMotion, this.rootMotion);
    getRotation(at + BODY.rootTurn, this.rootTurn);
    return this;
  }
}

/** A walker's foot, in world space. */
export class Foot {
  /** The leg's first joint. */
  hip = 0;
  joint = 0;
  planted = false;
  /** The lowest point of the sole. */
  readonly contact = vector();
  readonly normal = vector();
  surface = 0;
  /** The foot joint's goal, for a host that does its own IK. */
  readonly position = vector();
  readonly rotation = rotation();
  /** From hip to goal, as a share of the straight leg. */
  reach = 0;
  /** 0 to 1 from its lift to its landing; 0 while it is planted. */
  swingPhase = 0;

  /** @internal */
  read(at: Pointer): this {
    this.hip = getInt(at + FOOT.hip);
    this.joint = getInt(at + FOOT.joint);
    this.planted = heap().getUint8(at + FOOT.planted) !== 0;
    getPoint(at + FOOT.contact, this.contact);
    getVector(at + FOOT.normal, this.normal);
    this.surface = heap().getUint32(at + FOOT.surface, true);
    getPoint(at + FOOT.position, this.position);
    getRotation(at + FOOT.rotation, this.rotation);
    this.reach = heap().getFloat32(at + FOOT.reach, true);
    this.swingPhase = heap().getFloat32(at + FOOT.swingPhase, true);
    return this;
  }
}

/** A clip as a way of moving. */
export class Style {
  name = "";
  /** The parameter that switches it on, if it needs one. */
  group: string | undefined;
  /** Its share of the pose in the last update. */
  weight = 0;
  /** In its loop; 0 for an idle. */
  strides = 0;
  /** Of its loop, in the clip's seconds. */
  start = 0;
  duration = 0;
  /** Model units a second. */
  speed = 0;
  /** Degrees from forward, towards its left. */
  direction = 0;
  /** The clip's time when its left hind foot first lifts. */
  liftTime = 0;

  /** @internal */
  read(at: Pointer): this {
    this.weight = heap().getFloat32(at + STYLE.weight, true);
    this.strides = getInt(at + STYLE.strides);
    this.start = heap().getFloat32(at + STYLE.start, true);
    this.duration = heap().getFloat32(at + STYLE.duration, true);
    this.speed = heap().getFloat32(at + STYLE.speed, true);
    this.direction = heap().getFloat32(at + STYLE.direction, true);
    this.liftTime = heap().getFloat32(at + STYLE.liftTime, true);
    return this;
  }
}
