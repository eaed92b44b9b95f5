import type { Group } from "three";
import { AMBER, CORAL, CREAM, NAVY, Puppet, type Triple } from "./puppet.js";

/** Each leg's joints, as distance out from the hip and height. */
function addLegs(puppet: Puppet, headings: number[], shape: [number, number][], radii: number[], knee?: number): void {
  headings.forEach((heading, row) => {
    for (const [side, sign] of [
      ["l", 1],
      ["r", -1],
    ] as const) {
      const x = sign * Math.sin((heading * Math.PI) / 180),
        z = Math.cos((heading * Math.PI) / 180);
      const name = `leg_${side}_${row + 1}`;
      puppet.strand(
        name,
        "body",
        shape.map(([out, y]): Triple => [x * (0.17 + out), y, z * (0.24 + out)]),
        radii,
        () => NAVY,
      );
      for (let joint = 2; knee !== undefined && joint < shape.length; joint++)
        puppet.ball(`${name}_${joint}`, 1.45 * radii[joint - 1], knee);
    }
  });
}

export function spider(): Group {
  const puppet = new Puppet(14).joint("body", null, [0, 0.42, 0]).ball("body", [0.23, 0.15, 0.3], NAVY);
  puppet.joint("head", "body", [0, 0.46, 0.26]).ball("head", [0.16, 0.13, 0.15], NAVY, [0, 0.48, 0.33]);
  puppet.joint("abdomen", "body", [0, 0.48, -0.24]).ball("abdomen", [0.3, 0.26, 0.38], CORAL, [0, 0.6, -0.56]);
  for (const [y, z, size] of [
    [0.81, -0.39, 0.06],
    [0.835, -0.56, 0.085],
    [0.79, -0.75, 0.06],
  ])
    puppet.ball("abdomen", [1.3 * size, 0.035, size], CREAM, [0, y, z]);
  for (const sign of [1, -1]) {
    puppet
      .ball("head", 0.06, CREAM, [0.062 * sign, 0.53, 0.43])
      .ball("head", 0.033, 0x10141f, [0.066 * sign, 0.535, 0.468]);
    puppet.rod("head", [0.035 * sign, 0.33, 0.5], [0.03, 0.008], AMBER, [0.055 * sign, 0.42, 0.43]);
  }
  addLegs(
    puppet,
    [35, 70, 105, 138],
    [
      [0, 0.42],
      [0.36, 0.78],
      [0.74, 0.5],
      [0.88, 0.008],
    ],
    [0.045, 0.036, 0.026, 0.008],
    AMBER,
  );
  return puppet.build();
}

/** Few triangles, for a crowd. Its white shell takes each beetle's own colour. */
export function beetle(): Group {
  const puppet = new Puppet(3)
    .joint("body", null, [0, 0.3, 0])
    .ball("body", [0.32, 0.2, 0.44], 0xffffff, [0, 0.38, -0.06]);
  puppet.joint("head", "body", [0, 0.34, 0.34]).ball("head", [0.17, 0.12, 0.16], NAVY, [0, 0.36, 0.43]);
  addLegs(
    puppet,
    [45, 90, 135],
    [
      [0, 0.3],
      [0.36, 0.52],
      [0.62, 0],
    ],
    [0.05, 0.045, 0.012],
  );
  return puppet.build();
}
