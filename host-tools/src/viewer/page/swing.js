// A part that hangs on its hinge. Like debris, it is staged for the eye, and as `crumple run` films it.
import { IN_PLACE, blend, norm, rotate, scale, sub, three, unit } from "./geometry.js";
/** @import { Placement, Vec } from "./geometry.js" */

/** The share of its range at which a part comes to rest. A lid falls most of the way back. */
const AJAR = 0.5;
const LID_AJAR = 0.1;
const SWING_SECONDS = 0.5;

export class Swing {
  /** From 0 to 1. */
  #progress = 0;
  /** @type {Vec} */
  #pivot = [0, 0, 0];
  /** The rotation at which it rests. @type {Vec} */
  #turn = [0, 0, 0];

  /**
   * Takes the hinge as it is now, and the velocity with which the part springs open.
   * @type {(from: Vec, to: Vec, range: number, opening: Vec) => this}
   */
  hang(from, to, range, opening) {
    this.#pivot = from;
    this.#turn = scale(unit(sub(to, from)), range * (opening[1] > 0.5 * norm(opening) ? LID_AJAR : AJAR));
    return this;
  }

  get moving() {
    return this.#progress < 1;
  }

  /** From shut to where it is. @returns {Placement} */
  get placement() {
    const turn = scale(this.#turn, this.#progress * (2 - this.#progress));
    const axes = three((axis) => rotate(IN_PLACE.axes[axis], turn));
    return { axes, shift: sub(this.#pivot, blend(axes, this.#pivot)) };
  }

  /** @param {number} seconds */
  advance(seconds) {
    this.#progress = Math.min(this.#progress + seconds / SWING_SECONDS, 1);
  }
}
