import { ConeGeometry, type Group, SphereGeometry } from "three";
import { AMBER, CORAL, CREAM, NAVY, Puppet, TEAL, type Triple } from "./puppet.js";

const SIDES = [
  ["left", 1],
  ["right", -1],
] as const;

function addTrunk(puppet: Puppet): void {
  puppet.joint("hips", null, [0, 0.93, 0]).joint("spine", "hips", [0, 1.03, 0]).joint("chest", "spine", [0, 1.19, 0]);
  puppet.joint("neck", "chest", [0, 1.43, 0]).joint("head", "neck", [0, 1.51, 0]);
  puppet.ball("hips", [0.155, 0.115, 0.11], NAVY).rod("spine", [0, 1.17, 0], [0.098, 0.1], TEAL);
  puppet.ball("chest", [0.175, 0.17, 0.122], TEAL, [0, 1.28, 0]).rod("neck", puppet.at("head"), [0.042, 0.04], CREAM);
  puppet.ball("neck", [0.09, 0.035, 0.085], AMBER).ball("head", [0.135, 0.145, 0.135], CREAM, [0, 1.64, 0.01]);
  for (const [, sign] of SIDES) puppet.ball("head", [0.016, 0.027, 0.012], NAVY, [0.052 * sign, 1.635, 0.132]);
}

function addLimbs(puppet: Puppet, side: string, sign: number): void {
  const [upper, lower, hand, thigh, shin, foot, toes] = [
    "upper_arm",
    "lower_arm",
    "hand",
    "upper_leg",
    "lower_leg",
    "foot",
    "toes",
  ].map((part) => `${side}_${part}`);
  puppet
    .joint(upper, "chest", [0.2 * sign, 1.36, 0])
    .joint(lower, upper, [0.47 * sign, 1.36, -0.015])
    .joint(hand, lower, [0.72 * sign, 1.36, 0]);
  puppet.ball(upper, 0.064, TEAL).rod(upper, puppet.at(lower), [0.052, 0.04], TEAL).ball(lower, 0.044, AMBER);
  puppet
    .rod(lower, puppet.at(hand), [0.038, 0.028], CREAM)
    .ball(hand, [0.068, 0.024, 0.042], CREAM, [0.785 * sign, 1.36, 0]);
  puppet.rod(hand, [0.79 * sign, 1.355, 0.062], [0.018, 0.013], CREAM, [0.75 * sign, 1.36, 0.02]);
  puppet
    .joint(thigh, "hips", [0.09 * sign, 0.88, 0])
    .joint(shin, thigh, [0.09 * sign, 0.48, 0.02])
    .joint(foot, shin, [0.09 * sign, 0.085, 0]);
  puppet
    .joint(toes, foot, [0.09 * sign, 0.03, 0.12])
    .rod(thigh, puppet.at(shin), [0.078, 0.053], NAVY)
    .ball(shin, 0.057, AMBER);
  puppet
    .rod(shin, puppet.at(foot), [0.052, 0.036], NAVY)
    .rod(foot, [0.09 * sign, 0.042, 0.11], [0.052, 0.042], CREAM, [0.09 * sign, 0.052, -0.015]);
}

function addCap(puppet: Puppet, colour: number): void {
  puppet.piece(
    "head",
    new SphereGeometry(0.152, 24, 12, 0, 2 * Math.PI, 0, 0.56 * Math.PI).rotateX(-0.62).translate(0, 1.645, 0.005),
    colour,
  );
}

function addHair(puppet: Puppet): void {
  for (let lock = 0; lock < 9; lock++) {
    const angle = (lock - 4) * 0.43;
    const points = [0, 1, 2, 3, 4, 5].map((i): Triple => {
      const out = i === 0 ? 0.105 : 0.135 + 0.014 * i;
      return [
        out * Math.sin(angle) * (1 - 0.07 * i),
        1.7 - 0.115 * i,
        -out * Math.cos(angle) * (i < 2 ? 1 : 0.45) - (i < 2 ? 0 : 0.085 + 0.006 * i),
      ];
    });
    puppet.strand(`hair_${"abcdefghi"[lock]}`, "head", points, [0.045, 0.044, 0.038, 0.031, 0.021, 0.006], () =>
      lock % 2 ? AMBER : CORAL,
    );
  }
  for (const [, sign] of SIDES)
    puppet.piece(
      "head",
      new ConeGeometry(0.055, 0.13, 16)
        .scale(1, 1, 0.6)
        .rotateZ(-0.35 * sign)
        .translate(0.09 * sign, 1.815, 0),
      CORAL,
    );
  const tail = [0, 1, 2, 3, 4, 5, 6, 7].map((i): Triple => [0, 0.92 - 0.075 * i + 0.008 * i * i, -0.1 - 0.105 * i]);
  puppet.strand("tail", "hips", tail, [0.025, 0.045, 0.07, 0.088, 0.092, 0.08, 0.052, 0.008], (i) =>
    i < 5 ? CORAL : CREAM,
  );
}

/** A humanoid in a T-pose, whose joints are named as Sinew's tags are. */
export function figure({ hair = false } = {}): Group {
  const puppet = new Puppet(16);
  addTrunk(puppet);
  for (const [side, sign] of SIDES) addLimbs(puppet, side, sign);
  addCap(puppet, hair ? CORAL : NAVY);
  if (hair) addHair(puppet);
  return puppet.build();
}
