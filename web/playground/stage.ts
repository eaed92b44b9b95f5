import {
  DirectionalLight,
  Fog,
  HemisphereLight,
  NeutralToneMapping,
  type PerspectiveCamera,
  type Ray,
  Raycaster,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import type { Exhibit } from "./exhibit.js";
import { View } from "./view.js";

/** The lower colour of the page's sky, which the distance fades into. */
const HAZE = 0xeef0e9;
const UP = new Vector3(0, 1, 0);

/** The renderer and the light. */
export class Stage {
  readonly scene = new Scene();
  readonly view: View;
  readonly renderer: WebGLRenderer;
  readonly #sun = new DirectionalLight(0xfff0d8, 2.3);
  readonly #fog = new Fog(HAZE);
  readonly #toSun = new Vector3();

  constructor(readonly canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(2048);
    this.#sun.shadow.radius = 3;
    this.scene.fog = this.#fog;
    this.scene.add(this.#sun, this.#sun.target, new HemisphereLight(0xd6e9ff, 0xd8c4aa, 1.6));
    this.view = new View(canvas);
  }

  get camera(): PerspectiveCamera {
    return this.view.camera;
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

  #fitCanvas(): void {
    const { clientWidth, clientHeight, width, height } = this.canvas;
    const ratio = Math.min(devicePixelRatio, 2);
    if (width !== Math.floor(clientWidth * ratio) || height !== Math.floor(clientHeight * ratio))
      this.renderer.setDrawingBufferSize(clientWidth, clientHeight, ratio);
  }

  /** The haze and the shadows go by the camera's distance, so any unit of length works. */
  #fitDistance(): void {
    const { distance, target } = this.view,
      { shadow } = this.#sun;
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
      .copy(target)
      .applyQuaternion(quaternion.clone().invert())
      .divideScalar(texel)
      .round()
      .multiplyScalar(texel)
      .applyQuaternion(quaternion);
    this.#sun.position.copy(this.#sun.target.position).addScaledVector(this.#toSun, 3 * reach);
  }

  render(exhibit: Exhibit, deltaTime: number): void {
    // Over the viewer's shoulder, so that the side in view is lit and the shadow falls beside it.
    this.#toSun.copy(exhibit.eye).setY(0).normalize().applyAxisAngle(UP, 0.8).setY(1.15).normalize();
    this.view.update(exhibit, deltaTime, this.canvas.clientWidth / Math.max(this.canvas.clientHeight, 1));
    this.#fitCanvas();
    this.#fitDistance();
    this.renderer.render(this.scene, this.camera);
  }
}
