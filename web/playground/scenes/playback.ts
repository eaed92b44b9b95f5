import { AnimationMixer, Box3, type Object3D, SkinnedMesh, Vector3 } from "three";
import { Exhibit } from "../exhibit.js";
import { bakedClip } from "../files/glb.js";
import { type Asset, load } from "../files/load.js";
import type { Own } from "../files/open.js";
import { floor } from "../models/floor.js";
import { BUILT_IN_GROUNDS } from "./scenery.js";

/** Plays the animation that the command or the recorder baked. */
export class Playback extends Exhibit {
  readonly #mixer = new AnimationMixer(this.asset.gltf.scene);
  readonly #duration: number;
  readonly #joints: Object3D[] = [];

  constructor(
    asset: Asset,
    readonly own: Own,
  ) {
    const blurb = "This file has a baked animation called “sinew”, which plays in a loop.";
    super({ title: asset.name, blurb, hint: "Drag to look round." }, asset, undefined);
    const { scene, animations } = asset.gltf;
    const clip = animations.filter(({ name }) => name === "sinew")[0];
    this.#mixer.clipAction(clip).play();
    this.#mixer.update(0);
    this.#duration = clip.duration;
    scene.traverse((object) => {
      if (object instanceof SkinnedMesh) this.#joints.push(...object.skeleton.bones);
    });
    if (this.#joints.length === 0)
      for (const top of scene.children) if (!top.userData.sinew_ground) top.traverse((part) => this.#joints.push(part));
    const [size = 1] = [this.#bounds(), new Box3().setFromObject(scene)]
      .map((bounds) => bounds.getSize(new Vector3()).length() / 3)
      .filter(Boolean);
    this.size = size;
  }

  /** Its own ground; or else the built-in one that it was recorded on, the user's, or a floor. */
  override async furnish(): Promise<void> {
    if (this.asset.gltf.scene.children.some(({ userData }) => userData.sinew_ground)) return;
    const { ground, groundScale = 1 } = this.own,
      { builtIn = "", file, scale = 1, floorAt } = bakedClip(this.asset.file.json)?.extras?.sinew_playground ?? {};
    const make = BUILT_IN_GROUNDS.get(builtIn);
    const asset = !make && ground ? await load(ground) : undefined,
      object = asset?.gltf.scene ?? (await make?.());
    this.notes.push(...(asset?.notes ?? []));
    if (object) {
      object.scale.setScalar(make || (file === ground?.name && groundScale === 1) ? scale : groundScale);
      this.add(object);
    }
    const level = object ? floorAt : Math.min(this.#bounds().min.y, 0);
    if (level !== undefined) this.group.add(floor(this.size).translateY(level));
    if (file !== undefined && file !== ground?.name)
      this.notes.push(`It was recorded on ${file}. Open that as the ground.`);
  }

  #bounds(): Box3 {
    return new Box3().setFromPoints(this.#joints.map((joint) => joint.getWorldPosition(new Vector3())));
  }

  override step(deltaTime: number): void {
    this.#mixer.update(deltaTime);
  }

  override focus(result: Vector3): Vector3 {
    return this.#bounds().getCenter(result);
  }

  override readout(): string {
    return `Baked · ${(this.#mixer.time % (this.#duration || 1)).toFixed(1)} of ${this.#duration.toFixed(1)} s`;
  }
}
