import {
  DirectionalLight,
  Fog,
  HemisphereLight,
  NeutralToneMapping,
  PerspectiveCamera,
  type Ray,
  Raycaster,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { Hit } from "sinew-web";
import type { Exhibit } from "./exhibit.js";

/** The lower colour of the page's sky, which the distance fades into. */
const HAZE = 0xeef0e9;
const UP = new Vector3(0, 1, 0);
const RISES = [0, 0.25, 0.5, 0.75, 0.95];
/** The least share of its distance that a wall leaves the camera. */
const NEAREST = 0.4;
const FOLLOW_RATE = 4;
const focus = new Vector3();

/** The renderer, the light and a camera that follows an exhibit. */
export class Stage {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(35);
  /** Where the user has put the camera, which a wall may keep it from. */
  readonly #wanted = new PerspectiveCamera(35);
  readonly #hit = new Hit();
  readonly renderer: WebGLRenderer;
  readonly #controls: OrbitControls;
  readonly #sun = new DirectionalLight(0xfff0d8, 2.3);
  readonly #fog = new Fog(HAZE);
  readonly #toSun = new Vector3();
  readonly #followed = new Vector3();
  #rise = 0;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(2048);
    this.#sun.shadow.radius = 3;
    this.scene.fog = this.#fog;
    this.scene.add(this.#sun, this.#sun.target, new HemisphereLight(0xd6e9ff, 0xd8c4aa, 1.6));
    this.#controls = new OrbitControls(this.#wanted, canvas);
    this.#controls.enableDamping = true;
    this.#controls.dampingFactor = 0.2;
    this.#controls.maxPolarAngle = 0.52 * Math.PI;
  }

  frame(exhibit: Exhibit): void {
    this.#controls.target.copy(exhibit.focus(this.#followed));
    this.#wanted.position.copy(this.#followed).addScaledVector(exhibit.eye, exhibit.size);
    // Over the viewer's shoulder, so that the side in view is lit and the shadow falls beside it.
    this.#toSun.copy(exhibit.eye).setY(0).normalize().applyAxisAngle(UP, 0.8).setY(1.15).normalize();
    this.#controls.minDistance = 0.5 * exhibit.size;
    this.#controls.maxDistance = 150 * exhibit.size;
  }

  /** For the keyboard: turns about the vertical by `angle`, and multiplies the distance by `zoom`. */
  orbit(angle: number, zoom: number): void {
    this.#wanted.position
      .sub(this.#controls.target)
      .applyAxisAngle(UP, angle)
      .multiplyScalar(zoom)
      .add(this.#controls.target);
  }

  rayAt({ clientX, clientY }: PointerEvent): Ray {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      this.camera,
    );
    return caster.ray;
  }

  /** The way from the focus to the camera, raised by a share of the way to overhead. */
  #direction(rise: number): Vector3 {
    return this.#wanted.position.clone().sub(this.#controls.target).normalize().lerp(UP, rise).normalize();
  }

  /** The share of the camera's distance that is free of the ground. */
  #clearance({ dodgesWalls, actor }: Exhibit, rise: number): number {
    const ray = {
      origin: this.#controls.target,
      direction: this.#direction(rise),
      length: this.#controls.getDistance(),
    };
    return dodgesWalls && actor?.ground?.cast(ray, this.#hit) ? (0.9 * this.#hit.distance) / ray.length : 1;
  }

  /** It rises to see over a wall, and under a roof it comes nearer. */
  #placeCamera(exhibit: Exhibit, easing: number): void {
    const clearances = RISES.map((rise) => this.#clearance(exhibit, rise));
    this.#rise += easing * (RISES[clearances.indexOf(Math.max(...clearances))] - this.#rise);
    const distance = this.#controls.getDistance() * Math.max(this.#clearance(exhibit, this.#rise), NEAREST);
    this.camera.position.copy(this.#controls.target).addScaledVector(this.#direction(this.#rise), distance);
    this.camera.lookAt(this.#controls.target);
  }

  #fitCanvas(): void {
    const { clientWidth, clientHeight, width, height } = this.canvas;
    const ratio = Math.min(devicePixelRatio, 2);
    if (width !== Math.floor(clientWidth * ratio) || height !== Math.floor(clientHeight * ratio))
      this.renderer.setDrawingBufferSize(clientWidth, clientHeight, ratio);
    this.camera.aspect = clientWidth / Math.max(clientHeight, 1);
    this.camera.zoom = Math.min(1, this.camera.aspect / 1.1);
  }

  /** The clipping planes, the haze and the shadows all go by the camera's distance, so any unit of length works. */
  #fitDistance(): void {
    const distance = this.#controls.getDistance(),
      { shadow } = this.#sun;
    Object.assign(this.camera, { near: distance / 50, far: distance * 60 }).updateProjectionMatrix();
    Object.assign(this.#fog, { near: distance * 1.3, far: distance * 4.5 });
    const reach = 0.95 * distance,
      texel = (2 * reach) / shadow.mapSize.x;
    Object.assign(shadow.camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      near: 0,
      far: 6 * reach,
    }).updateProjectionMatrix();
    shadow.normalBias = 3 * texel;
    // Moving by whole texels keeps the shadows' edges still.
    const { quaternion } = shadow.camera;
    this.#sun.target.position
      .copy(this.#controls.target)
      .applyQuaternion(quaternion.clone().invert())
      .divideScalar(texel)
      .round()
      .multiplyScalar(texel)
      .applyQuaternion(quaternion);
    this.#sun.position.copy(this.#sun.target.position).addScaledVector(this.#toSun, 3 * reach);
  }

  render(exhibit: Exhibit, deltaTime: number): void {
    const easing = 1 - Math.exp(-FOLLOW_RATE * deltaTime);
    const move = exhibit.focus(focus).sub(this.#followed).multiplyScalar(easing);
    for (const point of [this.#followed, this.#controls.target, this.#wanted.position]) point.add(move);
    this.#controls.update();
    this.#placeCamera(exhibit, easing);
    this.#fitCanvas();
    this.#fitDistance();
    this.renderer.render(this.scene, this.camera);
  }
}
