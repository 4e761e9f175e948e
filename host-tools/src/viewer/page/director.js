// Plays the user's steps one after another, each on a settled body, and stages the ball and the wall.
import { Debris } from "./debris.js";
import { IN_PLACE, UP, add, blend, dot, facing, scale, sub, three, unit, vecAt } from "./geometry.js";
/** @import { Placement, Vec } from "./geometry.js" */
/** @import { Prop, Step, Throw } from "./prop.js" */

/** Seconds that a ball is seen in the air. */
const FLIGHT = 0.18;
/** Slow motion lets a striker cross this share of the prop's size in a second. */
const SLOW_PACE = 0.3;

export class Director {
  /** @type {Step[]} */
  waiting = [];
  /** The step that the body is settling from. @type {Step | null} */
  #current = null;
  /** How long the next step's ball has flown. */
  #flown = 0;
  /** @type {{debris: Debris, radius: number}[]} */
  #rebounds = [];

  /** @param {Prop} prop */
  constructor(prop) {
    this.prop = prop;
  }

  get busy() {
    const { pieces, swings } = this.prop;
    const loose = [...pieces.values(), ...swings.values(), ...this.#rebounds.map((ball) => ball.debris)];
    return this.#current !== null || this.waiting.length > 0 || loose.some((thing) => thing.moving);
  }

  /** @type {(seconds: number, units: number, slowly: boolean) => void} */
  advance(seconds, units, slowly) {
    const { prop } = this;
    if (!this.#current && this.waiting.length) this.#approach(seconds);
    const step = this.#current;
    const pace = slowly && step && "speed" in step ? Math.min((SLOW_PACE * prop.size) / step.speed, 1) : 1;
    prop.advance(seconds * pace, units);
    if (step && prop.settled) {
      if (step.kind === "hit") this.#rebound(step);
      this.#current = null;
    }
    this.#rebounds.forEach(({ debris, radius }) => debris.advance(seconds, prop.foot[1] + radius));
    this.#rebounds = this.#rebounds.filter(({ debris }) => debris.moving && debris.age < 1.2);
  }

  /** @returns {import("./renderer.js").Strikers} */
  get strikers() {
    /** @type {(shift: Vec, radius: number) => Placement} */
    const ball = (shift, radius) => ({ axes: three((axis) => scale(IN_PLACE.axes[axis], radius)), shift });
    const balls = this.#rebounds.map(({ debris, radius }) => ball(debris.centre, radius));
    const step = this.#current ?? this.waiting.at(0);
    if (step?.kind === "hit")
      balls.push(ball(this.#centre(step, this.#current ? 0 : 1 - this.#flown / FLIGHT), step.radius));
    return { balls, wall: step?.kind === "wall" ? this.#wall(step.normal) : null };
  }

  /** @param {number} seconds */
  #approach(seconds) {
    this.#flown += seconds;
    const [step] = this.waiting;
    if (step.kind === "hit" && this.#flown < FLIGHT) return;
    this.waiting.shift();
    this.#flown = 0;
    this.prop.play(step);
    this.#current = step;
  }

  /**
   * A ball with a share of its flight to go. It arcs in from below, or it would hide its own target.
   * @type {(step: Throw, left: number) => Vec}
   */
  #centre({ anchor, direction, radius }, left) {
    const { size } = this.prop;
    const offset = blend(facing(scale(direction, -1)), [0, -0.4 * size * left * left, radius + size * left]);
    return add(this.prop.locate(anchor).now, offset);
  }

  /** @param {Throw} step */
  #rebound(step) {
    const [centre, away] = [this.#centre(step, 0), facing(scale(step.direction, -1))];
    const velocity = scale(unit(add(blend(away, [0.6, 0, 1]), UP, 0.5)), 1.3 * Math.sqrt(this.prop.size));
    this.#rebounds.push({ debris: new Debris(centre, velocity, [centre]), radius: step.radius });
  }

  /** Against the node that sticks out furthest. @type {(normal: Vec) => Placement} */
  #wall(normal) {
    const { nodes, foot, extent, size } = this.prop;
    const middle = add(foot, UP, extent[1] / 2);
    let depth = Infinity;
    for (let at = 0; at < nodes.length; at += 3) depth = Math.min(depth, dot(sub(vecAt(nodes, at), middle), normal));
    const axes = facing(normal);
    const reach = (/** @type {Vec} */ axis) =>
      dot(
        three((i) => Math.abs(axis[i])),
        extent,
      ) /
        2 +
      size / 10;
    return { axes: three((axis) => scale(axes[axis], reach(axes[axis]))), shift: add(middle, normal, depth) };
  }
}
