import { Body, Hit } from "sinew-web";
import { Mesh, MeshBasicMaterial, Plane, Quaternion, RingGeometry, Vector3 } from "three";
import type { Exhibit } from "./exhibit.js";
import type { Stage } from "./stage.js";

/** Right and forward, as the camera sees them. */
const WAYS: Partial<Record<string, [number, number]>> = {
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  KeyW: [0, 1],
  KeyS: [0, -1],
  KeyA: [-1, 0],
  KeyD: [1, 0],
};
/** A turn and a zoom. */
const CAMERA_KEYS: Partial<Record<string, [number, number]>> = {
  q: [-0.12, 1],
  e: [0.12, 1],
  "+": [0, 0.9],
  "=": [0, 0.9],
  "-": [0, 1.1],
};
const LONGEST_CLICK = 5; // pixels
const UP = new Vector3(0, 1, 0);

/** Sends the walker to where the user clicks, or the way that the keys point. */
export class Steering {
  readonly marker = new Mesh(
    new RingGeometry(0.16, 0.23, 40),
    new MeshBasicMaterial({ color: 0xe8590c, depthTest: false, transparent: true }),
  );
  readonly #held = new Set<string>();
  readonly #body = new Body();
  #driving = false;
  #exhibit: Exhibit | undefined;

  constructor(readonly stage: Stage) {
    const { canvas } = stage;
    let pressed: PointerEvent | undefined;
    canvas.addEventListener("pointerdown", (event) => (pressed = event));
    canvas.addEventListener("pointerup", (event) => {
      if (
        pressed?.button === 0 &&
        Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) < LONGEST_CLICK
      )
        this.#click(event);
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear());
  }

  show(exhibit: Exhibit): void {
    this.#exhibit = exhibit;
    this.#driving = this.marker.visible = false;
    this.marker.scale.setScalar(exhibit.size);
  }

  /** Whether the key is one of its own. */
  press({ key, code }: KeyboardEvent): boolean {
    const orbit = CAMERA_KEYS[key];
    if (orbit) this.stage.view.orbit(...orbit);
    else if (WAYS[code]) this.#held.add(code);
    return Boolean(orbit ?? WAYS[code]);
  }

  #click(event: PointerEvent): void {
    const exhibit = this.#exhibit,
      actor = exhibit?.actor;
    if (!exhibit || !actor?.walker?.target) return;
    const ray = this.stage.rayAt(event),
      hit = new Hit(),
      point = new Vector3(),
      normal = UP.clone();
    if (actor.ground) {
      if (!actor.ground.cast({ origin: ray.origin, direction: ray.direction, length: this.stage.camera.far }, hit))
        return;
      ray.at(hit.distance, point);
      normal.copy(hit.normal);
    } else if (!ray.intersectPlane(new Plane(UP), point)) return;
    exhibit.steered = this.marker.visible = true;
    actor.walkTo(point);
    this.marker.position.copy(point);
    this.marker.quaternion.setFromUnitVectors(new Vector3(0, 0, 1), normal);
  }

  update(): void {
    const exhibit = this.#exhibit,
      actor = exhibit?.actor;
    if (!exhibit || !actor?.walker?.target) return;
    const { ground, velocity, legLength, rotation } = actor.walker.body(this.#body);
    if (this.marker.position.distanceTo(ground) < 0.1 * legLength) this.marker.visible = false;
    if (this.#held.size === 0) {
      if (this.#driving) actor.walkTo(new Vector3().copy(velocity).multiplyScalar(0.3).add(ground));
      this.#driving = false;
      return;
    }
    const right = new Vector3(1, 0, 0).applyQuaternion(this.stage.camera.quaternion),
      ahead = UP.clone().cross(right),
      way = new Vector3();
    for (const key of this.#held)
      way.addScaledVector(right, WAYS[key]?.[0] ?? 0).addScaledVector(ahead, WAYS[key]?.[1] ?? 0);
    // On a wall, the way that led into it leads up it.
    const up = UP.clone().applyQuaternion(new Quaternion(rotation.x, rotation.y, rotation.z, rotation.w));
    if (up.y > -0.7) way.applyQuaternion(new Quaternion().setFromUnitVectors(UP, up));
    actor.walkTo(way.setLength(3 * legLength).add(ground));
    exhibit.steered = this.#driving = true;
    this.marker.visible = false;
  }
}
