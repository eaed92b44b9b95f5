import { CanvasTexture, Mesh, MeshLambertMaterial, PlaneGeometry, RepeatWrapping, SRGBColorSpace } from "three";

const TILES = 200;

/** A pale floor with a line every `tile`, which reaches into the haze. */
export function floor(tile = 0.5): Mesh {
  const canvas = Object.assign(document.createElement("canvas"), { width: 128, height: 128 }),
    pen = canvas.getContext("2d");
  if (pen) {
    pen.fillStyle = "#d9d4c7";
    pen.fillRect(0, 0, 128, 128);
    pen.fillStyle = "#ebe7dc";
    pen.fillRect(1, 1, 126, 126);
  }
  const map = Object.assign(new CanvasTexture(canvas), {
    wrapS: RepeatWrapping,
    wrapT: RepeatWrapping,
    colorSpace: SRGBColorSpace,
    anisotropy: 8,
  });
  map.repeat.setScalar(TILES);
  const mesh = new Mesh(
    new PlaneGeometry(tile * TILES, tile * TILES, 8, 8).rotateX(-Math.PI / 2),
    new MeshLambertMaterial({ map }),
  );
  mesh.receiveShadow = true;
  return mesh;
}
