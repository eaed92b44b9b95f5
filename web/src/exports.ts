/** An address in the module's memory; 0 is NULL. */
export type Pointer = number;
/** A C bool. */
export type Flag = number;

/**
 * The functions of sinew.wasm: see include/sinew and native/glue.h. The build exports those that are named here.
 * C takes a struct argument by its address, and returns one through an address that comes first.
 */
export interface Exports {
  readonly memory: WebAssembly.Memory;
  malloc(size: number): Pointer;
  free(memory: Pointer): void;
  sinew_version(): Pointer;
  sinew_label(word: Pointer): number;
  sinew_settings_describe(buffer: Pointer, capacity: number): number;

  sinew_skeleton_create(def: Pointer, error: Pointer): Pointer;
  sinew_skeleton_destroy(skeleton: Pointer): void;
  sinew_pose_to_world(skeleton: Pointer, root: Pointer, pose: Pointer): void;
  sinew_clip_create(def: Pointer, error: Pointer): Pointer;
  sinew_clip_destroy(clip: Pointer): void;
  sinew_clip_duration(clip: Pointer): number;

  sinew_mesh_create(def: Pointer, error: Pointer): Pointer;
  sinew_mesh_destroy(mesh: Pointer): void;
  sinew_mesh_ground(mesh: Pointer): Pointer;
  sinew_mesh_group_create(capacity: number, allocator: Pointer, error: Pointer): Pointer;
  sinew_mesh_group_destroy(group: Pointer): void;
  sinew_mesh_group_add(group: Pointer, mesh: Pointer, placement: Pointer, error: Pointer): number;
  sinew_mesh_group_move(group: Pointer, id: number, placement: Pointer, error: Pointer): Flag;
  sinew_mesh_group_remove(group: Pointer, id: number, error: Pointer): Flag;
  sinew_mesh_group_ground(group: Pointer): Pointer;
  web_host_ground(ground: Pointer, id: number, hasNearest: Flag, hasPlace: Flag): void;
  web_cast(ground: Pointer, ray: Pointer, hit: Pointer): void;

  sinew_builder_create(allocator: Pointer, error: Pointer): Pointer;
  sinew_builder_destroy(builder: Pointer): void;
  sinew_builder_read(builder: Pointer, text: Pointer, size: number, source: Pointer, error: Pointer): Flag;
  sinew_builder_read_vrm(
    builder: Pointer,
    skeleton: Pointer,
    json: Pointer,
    size: number,
    source: Pointer,
    error: Pointer,
  ): Flag;
  sinew_builder_load(
    builder: Pointer,
    text: Pointer,
    size: number,
    source: Pointer,
    mode: number,
    error: Pointer,
  ): Flag;
  sinew_builder_propose(builder: Pointer, skeleton: Pointer, error: Pointer): Flag;
  sinew_builder_add(builder: Pointer, set: Pointer, type: Pointer, name: Pointer, error: Pointer): Flag;
  sinew_builder_add_clip(builder: Pointer, name: Pointer, clip: Pointer, error: Pointer): Flag;
  sinew_builder_set(builder: Pointer, key: Pointer, value: Pointer, error: Pointer): Flag;
  sinew_builder_remove(builder: Pointer, sets: Pointer, error: Pointer): Flag;
  sinew_builder_write(builder: Pointer, buffer: Pointer, capacity: number): number;
  web_verify(builder: Pointer, skeleton: Pointer, error: Pointer): Flag;

  sinew_rig_create(builder: Pointer, skeleton: Pointer, error: Pointer): Pointer;
  sinew_rig_destroy(rig: Pointer): void;
  sinew_rig_warning(rig: Pointer, index: number): Pointer;
  sinew_rig_count(rig: Pointer, kind: number): number;
  sinew_rig_name(rig: Pointer, kind: number, id: number): Pointer;
  sinew_rig_find(rig: Pointer, kind: number, name: Pointer, error: Pointer): number;
  sinew_rig_scratch_size(rig: Pointer): number;
  sinew_rig_snapshot_size(rig: Pointer): number;

  sinew_character_create(rig: Pointer, error: Pointer): Pointer;
  sinew_character_rebind(character: Pointer, rig: Pointer, error: Pointer): Pointer;
  sinew_character_destroy(character: Pointer): void;
  sinew_character_root(result: Pointer, character: Pointer): void;
  sinew_character_set_root(character: Pointer, root: Pointer, error: Pointer): Flag;
  sinew_character_teleport(character: Pointer, root: Pointer, error: Pointer): Flag;
  sinew_character_shift(character: Pointer, shift: Pointer, error: Pointer): Flag;
  sinew_character_set_filter(character: Pointer, filter: number): void;
  sinew_character_set_target(
    character: Pointer,
    target: number,
    position: Pointer,
    rotation: Pointer,
    error: Pointer,
  ): Flag;
  sinew_character_set_aim(character: Pointer, target: number, direction: Pointer, error: Pointer): Flag;
  sinew_character_hit(character: Pointer, joint: number, impulse: Pointer, error: Pointer): Flag;
  sinew_character_match(character: Pointer, processor: number, pose: Pointer, error: Pointer): Flag;
  sinew_character_set_parameter(character: Pointer, parameter: number, value: number, error: Pointer): Flag;
  sinew_character_set(character: Pointer, setting: number, values: Pointer, count: number, error: Pointer): Flag;
  sinew_character_get(character: Pointer, setting: number, values: Pointer): number;
  sinew_character_set_weight(character: Pointer, weight: number, error: Pointer): Flag;
  sinew_character_weight(character: Pointer): number;
  sinew_character_outcome(result: Pointer, character: Pointer, processor: number): void;
  sinew_character_next_event(character: Pointer, info: Pointer, error: Pointer): number;
  sinew_character_save(character: Pointer, snapshot: Pointer, capacity: number, error: Pointer): Flag;
  sinew_character_restore(character: Pointer, snapshot: Pointer, size: number, error: Pointer): Flag;
  sinew_update(frame: Pointer, jobs: Pointer, count: number, error: Pointer): Flag;
  web_draw(character: Pointer, matrices: Pointer, lines: Pointer, capacity: number): number;

  sinew_character_switch_set(character: Pointer, set: number, change: number, error: Pointer): Flag;
  sinew_character_status_of_set(character: Pointer, set: number, status: Pointer, error: Pointer): Flag;
  sinew_rig_target_of_set(rig: Pointer, set: number, index: number): number;
  sinew_character_give_target(
    character: Pointer,
    set: number,
    target: number,
    position: Pointer,
    rotation: Pointer,
    error: Pointer,
  ): Flag;

  sinew_walker_body(character: Pointer, walker: number, body: Pointer, error: Pointer): Flag;
  sinew_walker_set_velocity(character: Pointer, walker: number, velocity: Pointer, error: Pointer): Flag;
  sinew_walker_foot(character: Pointer, walker: number, leg: number, foot: Pointer, error: Pointer): Flag;
  sinew_walker_style(character: Pointer, walker: number, index: number, style: Pointer, error: Pointer): Flag;
  sinew_walker_analyse(rig: Pointer, walker: number, clip: Pointer, style: Pointer, error: Pointer): Flag;
  sinew_walker_start(character: Pointer, walker: number, ground: Pointer, route: Pointer, error: Pointer): Flag;
  sinew_walker_advance(character: Pointer, walker: number, route: Pointer, arrived: Pointer, error: Pointer): Flag;
  sinew_cycle_create(def: Pointer, error: Pointer): Pointer;
  sinew_cycle_destroy(cycle: Pointer): void;
}
