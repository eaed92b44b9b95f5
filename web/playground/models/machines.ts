import { CylinderGeometry, type Group } from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { AMBER, CREAM, NAVY, Puppet, TEAL, type Triple } from "./puppet.js";

/** A plate, a turntable, three hinges about Z, and NAME_tip. `reach` is its side view, as distance out and height. */
function addArm(
  puppet: Puppet,
  name: string,
  x: number,
  reach: [number, number][],
  girth: number,
  colour: number,
): void {
  const names = ["shoulder", "elbow", "wrist", "tip"].map((part) => `${name}_${part}`),
    turntable = `${name}_turntable`;
  puppet
    .joint(`${name}_plate`, "base", [x, 0, 0])
    .piece(`${name}_plate`, new CylinderGeometry(2.7 * girth, 3 * girth, 0.1, 40).translate(x, 0.05, 0), NAVY);
  puppet
    .joint(turntable, `${name}_plate`, [x, 0.1, 0])
    .piece(turntable, new CylinderGeometry(1.4 * girth, 2.1 * girth, 0.2, 32).translate(x, 0.2, 0), CREAM);
  reach.forEach(([out, y], i) => {
    const at: Triple = [x + out, y, 0],
      thick = girth * (1 - 0.2 * i);
    puppet.joint(names[i], i === 0 ? turntable : names[i - 1], at);
    if (i > 0)
      puppet.rod(names[i - 1], at, [thick + 0.2 * girth, i === 3 ? 0.5 * thick : thick], i === 3 ? CREAM : colour);
    if (i === 3) return;
    puppet.piece(
      names[i],
      new CylinderGeometry(1.4 * thick, 1.4 * thick, 2.5 * thick, 28).rotateX(Math.PI / 2).translate(...at),
      NAVY,
    );
    puppet.piece(
      names[i],
      new CylinderGeometry(0.7 * thick, 0.7 * thick, 2.8 * thick, 20).rotateX(Math.PI / 2).translate(...at),
      CREAM,
    );
  });
  puppet.ball(names[3], 0.55 * girth, NAVY);
}

export function robotArms(): Group {
  const puppet = new Puppet().joint("base", null, [0, 0, 0]);
  addArm(
    puppet,
    "main",
    -1,
    [
      [0, 0.38],
      [-0.15, 1.25],
      [0.7, 1.6],
      [1.1, 1.4],
    ],
    0.105,
    AMBER,
  );
  addArm(
    puppet,
    "helper",
    1,
    [
      [0, 0.36],
      [0.1, 1.2],
      [-0.55, 1.85],
      [-0.95, 1.9],
    ],
    0.08,
    TEAL,
  );
  puppet
    .joint("socket", "main_elbow", [-0.5, 1.78, 0])
    .rod("socket", [-0.43, 1.55, 0], [0.03, 0.04], CREAM)
    .ball("socket", 0.065, TEAL);
  return puppet.build();
}

export function leg(): Group {
  const puppet = new Puppet(28).joint("frame", null, [0, 0, 0]).joint("hip", "frame", [0, 1.75, 0]);
  puppet.joint("knee", "hip", [0, 0.98, 0.16]).joint("ankle", "knee", [0, 0.22, 0]);
  puppet.piece("frame", new CylinderGeometry(0.3, 0.34, 0.08, 40).translate(0, 0.04, -0.9), NAVY);
  puppet
    .rod("frame", [0, 1.75, -0.9], [0.045, 0.045], CREAM, [0, 0.08, -0.9])
    .rod("frame", puppet.at("hip"), [0.045, 0.045], CREAM, [0, 1.75, -0.9]);
  puppet.ball("hip", 0.16, NAVY).rod("hip", puppet.at("knee"), [0.125, 0.085], TEAL).ball("knee", 0.11, NAVY);
  puppet
    .ball("knee", [0.075, 0.1, 0.05], AMBER, [0, 0.98, 0.25])
    .rod("knee", puppet.at("ankle"), [0.085, 0.055], TEAL)
    .ball("ankle", 0.075, NAVY);
  puppet.piece("ankle", new RoundedBoxGeometry(0.16, 0.1, 0.38, 3, 0.045).translate(0, 0.13, 0.09), CREAM);
  return puppet.build();
}
