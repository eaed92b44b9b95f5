import { type Ground, Hit } from "sinew-web";
import { MathUtils, PerspectiveCamera, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Exhibit } from "./exhibit.js";

const UP = new Vector3(0, 1, 0);
const FIELD = 35,
  WIDEST_FIELD = 110;
/** Ways round a wall, the least disturbing first: a turn about the vertical, and a share of the way to overhead. */
const DODGES = [0, 0.7, -0.7, 1.5, -1.5, 2.3, -2.3, Math.PI].flatMap((turn) =>
  [0, 0.25, 0.5, -0.2].map((rise) => ({ turn, rise, cost: 0.08 * Math.abs(turn) + 0.3 * Math.abs(rise) })),
);
/** How much better another way must be for the camera to take it. */
const RELUCTANCE = 0.06;
/** Rays beside the line of sight, which keep the lens off a wall that it would graze. */
const SPREADS = [
  [0, 0],
  [0.04, 0],
  [-0.04, 0],
  [0, 0.04],
  [0, -0.04],
];
const FOLLOW_RATE = 4,
  MARGIN = 1.12;
const focus = new Vector3();

/** A camera that follows an exhibit, stays out of its ground, and keeps all of its character in view. */
export class View {
  readonly camera = new PerspectiveCamera(FIELD);
  /** Where the user has put the camera, which a wall may keep it from. */
  readonly #wanted = new PerspectiveCamera(FIELD);
  readonly #controls: OrbitControls;
  readonly #hit = new Hit();
  readonly #followed = new Vector3();
  #dodge = DODGES[0];
  #turn = 0;
  #rise = 0;
  /** The share of the wanted distance that the camera is at. */
  #share = 1;

  constructor(canvas: HTMLCanvasElement) {
    this.#controls = new OrbitControls(this.#wanted, canvas);
    this.#controls.enableDamping = true;
    this.#controls.dampingFactor = 0.2;
    this.#controls.maxPolarAngle = 0.52 * Math.PI;
  }

  get target(): Vector3 {
    return this.#controls.target;
  }

  /** That the user asked for. */
  get distance(): number {
    return this.#controls.getDistance();
  }

  frame(exhibit: Exhibit): void {
    this.target.copy(exhibit.focus(this.#followed));
    this.#wanted.position.copy(this.#followed).addScaledVector(exhibit.eye, exhibit.size);
    this.#controls.minDistance = 0.5 * exhibit.size;
    this.#controls.maxDistance = 150 * exhibit.size;
    this.#dodge = DODGES[0];
    this.#place(exhibit, 1);
  }

  /** For the keyboard: turns about the vertical by `angle`, and multiplies the distance by `zoom`. */
  orbit(angle: number, zoom: number): void {
    this.#wanted.position.sub(this.target).applyAxisAngle(UP, angle).multiplyScalar(zoom).add(this.target);
  }

  #direction(turn: number, rise: number): Vector3 {
    return this.#wanted.position
      .clone()
      .sub(this.target)
      .normalize()
      .applyAxisAngle(UP, turn)
      .lerp(UP, rise)
      .normalize();
  }

  /** The share of the way from `origin` that is free of the ground. */
  #free(ground: Ground | undefined, origin: Vector3, direction: Vector3, length = this.distance): number {
    return ground?.cast({ origin, direction, length }, this.#hit) ? this.#hit.distance / length : 1;
  }

  /** Following lags, by no more than leaves the character in view, and never round a corner. */
  #follow(exhibit: Exhibit, easing: number): void {
    const lag = this.#followed
      .clone()
      .sub(exhibit.focus(focus))
      .multiplyScalar(1 - easing);
    lag.clampLength(0, 0.06 * this.distance * this.#share);
    const free = lag.length() > 0 ? this.#free(exhibit.actor?.ground, focus, lag.clone().normalize(), lag.length()) : 1;
    const move = lag
      .multiplyScalar(free < 1 ? 0.5 * free : 1)
      .add(focus)
      .sub(this.#followed);
    for (const point of [this.#followed, this.target, this.#wanted.position]) point.add(move);
  }

  #place({ actor }: Exhibit, easing: number): void {
    const ground = actor?.ground,
      { target } = this;
    let best = -Infinity;
    const before = this.#dodge;
    for (const dodge of DODGES) {
      const most = 1 - dodge.cost + (dodge === before ? RELUCTANCE : 0);
      const score = most > best ? most - 1 + this.#free(ground, target, this.#direction(dodge.turn, dodge.rise)) : best;
      if (score > best) [best, this.#dodge] = [score, dodge];
    }
    this.#turn += easing * (this.#dodge.turn - this.#turn);
    this.#rise += easing * (this.#dodge.rise - this.#rise);
    const way = this.#direction(this.#turn, this.#rise),
      right = UP.clone().cross(way).normalize();
    const free = SPREADS.map(([x, y]) =>
      this.#free(
        ground,
        target,
        way.clone().addScaledVector(right, x).addScaledVector(UP, y).normalize(),
        1.1 * this.distance,
      ),
    );
    // In at once, and out again gently.
    this.#share = Math.min(...free, this.#share + easing * (1 - this.#share));
    this.camera.position.copy(target).addScaledVector(way, this.#share * this.distance);
    this.camera.lookAt(target);
  }

  /** A camera that a wall has brought near gets a wider lens, so that it still sees the whole character. */
  #fitLens({ radius, size }: Exhibit, aspect: number): void {
    const distance = this.#share * this.distance,
      shown = this.distance * Math.sin(MathUtils.degToRad(FIELD / 2));
    const needed = Math.min(MARGIN * radius * size + this.#followed.distanceTo(focus), shown);
    const half = Math.tan(Math.asin(Math.min(needed / distance, 0.99)));
    const widest = Math.tan(MathUtils.degToRad(WIDEST_FIELD / 2));
    const zoom = Math.min(
      1,
      aspect / 1.1,
      (Math.tan(MathUtils.degToRad(FIELD / 2)) * Math.min(aspect, 1)) / Math.min(half, widest),
    );
    // The clipping planes go by the distance, so any unit of length works.
    Object.assign(this.camera, { aspect, zoom, near: distance / 80, far: this.distance * 60 }).updateProjectionMatrix();
  }

  update(exhibit: Exhibit, deltaTime: number, aspect: number): void {
    const easing = 1 - Math.exp(-FOLLOW_RATE * deltaTime);
    this.#follow(exhibit, easing);
    this.#controls.update();
    this.#place(exhibit, easing);
    this.#fitLens(exhibit, aspect);
  }
}
