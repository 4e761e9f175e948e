// One body, and the steps that are played on it. They run as `crumple run` runs them, so the hashes agree.
import { Debris } from "./debris.js";
import { IN_PLACE, add, blend, norm, pierce, scale, sub, three, unit, vecAt } from "./geometry.js";
import { Swing } from "./swing.js";
/** @import { Core } from "./core.js" */
/** @import { Placement, Ray, Vec } from "./geometry.js" */
/** @import { Model } from "./model.js" */

/** @typedef {{corners: Vec, weights: Vec}} Anchor A point that rides on three vertices. */
/** @typedef {{kind: "hit", anchor: Anchor, direction: Vec, mass: number, speed: number, radius: number}} Throw */
/** @typedef {Throw | {kind: "wall", normal: Vec, speed: number} | {kind: "repair"}} Step */

/** The numbers of a vertex: its position, its normal, its two marks, and the weights of its folds. */
export const VERTEX = 11;
/** In metres a second: a piece that left faster would be out of sight at once. */
const FASTEST_PIECE = 3;

export class Prop {
  /** The steps so far, as the entries of a scene file. @type {string[]} */
  scene = [];
  /** The parts that have left, by index. @type {Map<number, Debris>} */
  pieces = new Map();
  /** The parts that hang open, and those that are mounted on them, which share their swing. @type {Map<number, Swing>} */
  swings = new Map();
  /** The fragments of the panes that have cracked. @type {Set<number>} */
  cracked = new Set();
  /** Milliseconds in the slowest frame of the latest step. */
  times = { solve: 0, skin: 0 };
  /** Counts the changes of shape. */
  revision = 0;
  /** @type {Float32Array} */
  vertices = new Float32Array();
  /** The simulation nodes as they are now. @type {Float32Array} */
  nodes = new Float32Array();

  /**
   * @param {Model} model
   * @param {Core} core
   */
  constructor(model, core) {
    this.model = model;
    this.core = core;
    this.#reshape();
    this.rest = this.vertices.slice();

    const [low, high] = [three(() => Infinity), three(() => -Infinity)];
    /** @type {(numbers: Float32Array, start: number) => void} */
    const include = (numbers, start) => {
      for (let axis = 0; axis < 3; axis++) {
        low[axis] = Math.min(low[axis], numbers[start + axis]);
        high[axis] = Math.max(high[axis], numbers[start + axis]);
      }
    };
    model.triangles.forEach((vertex) => include(this.rest, VERTEX * vertex));
    if (model.bare) for (let node = 0; node < model.facts.nodes; node++) include(model.nodes, 3 * node);
    this.extent = sub(high, low);
    this.size = Math.max(...this.extent);
    /** The middle of the underside. @type {Vec} */
    this.foot = [(low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2];
  }

  get settled() {
    return this.core.call((core) => core.is_settled()) !== 0;
  }

  get hash() {
    const hash = this.core.call((core) => core.hash());
    return BigInt.asUintN(64, hash).toString(16).padStart(16, "0");
  }

  /** From the body's frame to where a part is drawn. @type {(part: number) => Placement} */
  placementOf(part) {
    return (this.pieces.get(part) ?? this.swings.get(part))?.placement ?? IN_PLACE;
  }

  /** The first attached surface on a ray, with open parts taken as shut. @type {(ray: Ray) => Anchor | null} */
  pick(ray) {
    let [nearest, anchor] = [Infinity, /** @type {Anchor | null} */ (null)];
    for (const { first, count } of this.model.groups.filter((group) => !this.pieces.has(group.part))) {
      for (let triangle = first; triangle < first + count; triangle++) {
        const corners = vecAt(this.model.triangles, 3 * triangle);
        const found = pierce(
          ray,
          three((corner) => vecAt(this.vertices, VERTEX * corners[corner])),
        );
        if (found && found.distance < nearest)
          [nearest, anchor] = [found.distance, { corners, weights: found.weights }];
      }
    }
    return anchor;
  }

  /** Where an anchor was baked, and where it is now. @type {(anchor: Anchor) => {baked: Vec, now: Vec}} */
  locate({ corners, weights }) {
    const baked = three((corner) => vecAt(this.rest, VERTEX * corners[corner]));
    const now = three((corner) => add(baked[corner], this.#displacement(corners[corner])));
    return { baked: blend(baked, weights), now: blend(now, weights) };
  }

  /** @param {Step} step */
  play(step) {
    const list = (/** @type {Vec} */ vector) => `[${vector.join(", ")}]`;
    if (step.kind === "hit") {
      const { anchor, direction, mass, speed, radius } = step;
      const { baked, now } = this.locate(anchor);
      this.core.call((core) => core.ball(...now, ...scale(direction, speed), mass, radius));
      const ball = `mass = ${mass}, speed = ${speed}, radius = ${radius}`;
      this.scene.push(`hit = { at = ${list(baked)}, direction = ${list(direction)}, ${ball} }`);
    } else if (step.kind === "wall") {
      this.core.call((core) => core.wall(...step.normal, step.speed));
      this.scene.push(`wall = { normal = ${list(step.normal)}, speed = ${step.speed} }`);
    } else {
      this.core.call((core) => core.repair(1));
      this.scene.push("repair = 1.0");
    }
    this.times = { solve: 0, skin: 0 };
    this.#reshape();
  }

  reset() {
    this.core.call((core) => core.reset());
    this.scene = [];
    this.pieces.clear();
    this.#reshape();
  }

  /** Lets time pass, within so many units of the core's budget. @type {(seconds: number, units: number) => void} */
  advance(seconds, units) {
    this.pieces.forEach((piece) => piece.advance(seconds, this.foot[1]));
    new Set(this.swings.values()).forEach((swing) => swing.advance(seconds));
    if (this.settled) return;
    const start = performance.now();
    const moved = this.core.call((core) => core.advance(seconds, units));
    this.times.solve = Math.max(this.times.solve, performance.now() - start);
    // Parts can leave as the body settles.
    if (moved || this.settled) this.#reshape();
  }

  /** @type {(vertex: number) => Vec} */
  #displacement(vertex) {
    const { call, floats } = this.core;
    const pointer = call((core) =>
      this.model.bare ? core.displacements() + 12 * vertex : core.vertex_displacement(vertex),
    );
    return vecAt(floats(pointer, 3), 0);
  }

  #reshape() {
    const { call, floats } = this.core;
    const { nodes, bare, facts, parts } = this.model;
    const displacements = call((core) => core.displacements());
    this.nodes = floats(displacements, nodes.length).map((moved, index) => nodes[index] + moved);
    if (bare) {
      this.vertices = new Float32Array(VERTEX * facts.nodes);
      for (let node = 0; node < facts.nodes; node++) this.vertices.set(vecAt(this.nodes, 3 * node), VERTEX * node);
    } else {
      const start = performance.now();
      const vertices = call((core) => core.skin());
      this.times.skin = Math.max(this.times.skin, performance.now() - start);
      this.vertices = floats(vertices, VERTEX * facts.render.vertices);
      this.#hang();
      this.cracked = new Set([...parts.keys()].filter((part) => call((core) => core.is_cracked(part))));
      parts.forEach((_, part) => this.pieces.has(part) || this.swings.has(part) || this.#release(part));
    }
    this.revision++;
  }

  /** Finds the parts that swing. Each comes after the one that it is mounted on. */
  #hang() {
    const [{ call, floats }, before] = [this.core, this.swings];
    this.swings = new Map();
    this.model.parts.forEach((_, part) => {
      const pointer = call((core) => core.swing(part));
      if (!pointer) return;
      const hinge = floats(pointer, 8).slice();
      const piece = call((core) => core.piece(hinge[0]));
      const swing = this.swings.get(hinge[0]) ?? before.get(hinge[0]) ?? new Swing();
      this.swings.set(part, swing.hang(vecAt(hinge, 1), vecAt(hinge, 4), hinge[7], vecAt(floats(piece, 6), 3)));
    });
  }

  /** Hands a part over to the debris, if it has left. @param {number} part */
  #release(part) {
    const pointer = this.core.call((core) => core.piece(part));
    if (!pointer) return;
    const points = this.core.floats(pointer, 7)[6];
    const numbers = this.core.floats(pointer, 7 + 3 * points);
    const hull = Array.from({ length: points }, (_, point) => vecAt(numbers, 7 + 3 * point));
    const [centre, thrown] = [vecAt(numbers, 0), vecAt(numbers, 3)];
    // Debris does not collide with the body, so it is sent outward, clear of it.
    const outward = unit(sub(centre, add(this.foot, [0, this.extent[1] / 4, 0])));
    const speed = Math.min(Math.sqrt(this.size) + norm(thrown) / 10, FASTEST_PIECE);
    this.pieces.set(part, new Debris(centre, scale(unit(add(outward, unit(thrown), 0.3)), speed), hull));
  }
}
