import type { Character } from "./character.js";
import type { Pointer } from "./exports.js";
import { type Ground, rethrowFromGround } from "./ground.js";
import { allocate, check, heap, heapBytes, putInt } from "./memory.js";
import { ERROR, wasm } from "./module.js";
import { FRAME, JOB } from "./structs.js";
import { SinewError } from "./types.js";

// The frame, the jobs and the scratch, in one block that only grows.
let block: Pointer = 0;
let blockSize = 0;

function reserve(size: number): Pointer {
  if (size > blockSize) {
    const larger = allocate(2 * size);
    wasm.free(block);
    block = larger;
    blockSize = 2 * size;
  }
  return block;
}

/**
 * Moves characters on by `deltaTime` seconds. Neighbours that share a rig run four at a time, so sort a crowd by
 * rig. Without a ground there is a floor through each root.
 */
export function update(characters: readonly Character[], deltaTime: number, ground?: Ground): void {
  const count = characters.length;
  let scratchSize = 0;
  for (let i = 0; i < count; i++) scratchSize = Math.max(scratchSize, characters[i].rig.scratchSize);
  const frame = reserve(FRAME.bytes + count * JOB.bytes + scratchSize),
    jobs = frame + FRAME.bytes;
  // Members that are not set here take their defaults, and an earlier call may have left its scratch in them.
  heapBytes().fill(0, frame, jobs + count * JOB.bytes);
  putInt(frame, FRAME.bytes);
  putInt(frame + FRAME.scratch, jobs + count * JOB.bytes);
  putInt(frame + FRAME.scratchSize, scratchSize);
  putInt(frame + FRAME.ground, ground ? ground.queries : 0);

  const view = heap();
  for (let i = 0, job = jobs; i < count; i++, job += JOB.bytes) {
    const character = characters[i];
    const { clip, buffers } = character;
    if (clip && clip.skeleton !== character.rig.skeleton)
      throw new SinewError(`the clip of character ${i} is for another skeleton`);
    view.setInt32(job, JOB.bytes, true);
    view.setInt32(job + JOB.character, character.pointer, true);
    view.setFloat32(job + JOB.deltaTime, deltaTime, true);
    view.setFloat32(job + JOB.clipTime, character.clipTime, true);
    view.setInt32(job + JOB.clip, clip ? clip.pointer : 0, true);
    view.setInt32(job + JOB.input, clip ? 0 : buffers.input.pointer, true);
    view.setInt32(job + JOB.pose, buffers.pose.pointer, true);
    view.setInt32(job + JOB.matrices, buffers.matrices.pointer, true);
  }
  const done = count === 0 ? 1 : wasm.sinew_update(frame, jobs, count, ERROR);
  rethrowFromGround();
  check(done);
}
