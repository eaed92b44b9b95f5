import { Actor } from "sinew-web/three";
import { BoxGeometry, InstancedMesh, Matrix4, MeshBasicMaterial, Quaternion, Vector3 } from "three";
import { Exhibit, STEERING_HINT } from "../exhibit.js";
import { generated } from "../files/load.js";
import { figure } from "../models/figure.js";
import { floor } from "../models/floor.js";

const AIR = { wind: [-1.8, 0, -3.4], turbulence: 5, turbulence_change: 0.15, turbulence_change_max: 0.3 };
const RIG = {
  version: 1,
  colliders: [
    { type: "sphere", joint: "head", offset: [0, 0.12, 0.02], radius: 0.1 },
    { type: "capsule", joint: "chest", offset: [-0.08, 0.1, 0], tail: [0.08, 0.1, 0], radius: 0.115 },
    { type: "capsule", joint: "spine", tail: [0, 0.15, 0], radius: 0.09 },
  ],
  sets: [
    {
      name: "Springs",
      enable_time: 0.4,
      disable_time: 0.4,
      processors: [
        {
          type: "spring",
          name: "hair",
          chains: Array.from("abcdefghi", (lock) => ({ root: `hair_${lock}_1` })),
          damping: 0.07,
          elasticity: 40,
          gravity_multiply: 0.7,
          radius: 0.02,
          angle_limit: 100,
          ...AIR,
        },
        {
          type: "spring",
          name: "tail",
          root: "tail_1",
          damping: 0.07,
          elasticity: 110,
          gravity_multiply: 0.2,
          colliders: [],
          ...AIR,
        },
      ],
    },
    { name: "Walk", processors: [{ type: "walker", breath: 1, sway: 1 }] },
  ],
};

const STREAKS = 36,
  SPAN = 5;

class Wind extends Exhibit {
  readonly streaks = new InstancedMesh(
    new BoxGeometry(0.006, 0.006, 0.12),
    new MeshBasicMaterial({ color: 0xffffff, transparent: true, opacity: 0.8 }),
    STREAKS,
  );
  readonly #drift = new Vector3();

  /** Streaks show the hair's wind, in a box that wraps round the figure. */
  #blow(deltaTime: number): void {
    const hair = this.actor?.rig.processors.find(({ type }) => type === "spring");
    const wind = new Vector3().fromArray(
      hair ? (this.actor?.character.get(`${hair.key}.wind`) as number[]) : [0, 0, 0],
    );
    const turn = new Quaternion().setFromUnitVectors(new Vector3(0, 0, 1), wind.clone().normalize());
    const centre = this.focus(new Vector3()),
      length = new Vector3(1, 1, wind.length()),
      matrix = new Matrix4();
    this.#drift.addScaledVector(wind, deltaTime);
    for (let i = 0; i < STREAKS; i++) {
      const place = new Vector3(0.819 * i, 0.671 * i, 0.55 * i)
        .multiplyScalar(SPAN)
        .add(this.#drift)
        .sub(centre)
        .divideScalar(SPAN);
      this.streaks.setMatrixAt(
        i,
        matrix.compose(place.sub(place.clone().round()).multiplyScalar(SPAN).add(centre), turn, length),
      );
    }
    this.streaks.instanceMatrix.needsUpdate = true;
  }

  override step(deltaTime: number): void {
    super.step(deltaTime);
    this.#blow(deltaTime);
  }
}

export async function wind(): Promise<Exhibit> {
  const asset = await generated("fox.glb", figure({ hair: true }));
  const caption = {
    title: "Hair and a tail in the wind",
    blurb: "Spring bones with gravity, gusts and colliders, which move the same at any frame rate.",
    hint: `Change the wind. ${STEERING_HINT}`,
  };
  const exhibit = new Wind(caption, asset, await Actor.create(asset.gltf, { rig: RIG }));
  exhibit.streaks.frustumCulled = false;
  exhibit.group.add(floor(), exhibit.streaks);
  exhibit.eye.set(-2.9, 1, 3.4);
  exhibit.featured = ["hair", "tail"].flatMap((name) => [`Springs.${name}.wind`, `Springs.${name}.turbulence`]);
  return exhibit;
}
