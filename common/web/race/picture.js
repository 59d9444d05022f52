// A canvas that shows a race: a fixed part of the table, or what is round one car.
/** @import { Car, Game } from './game.js' */
/** @import { Box } from './types.js' */
import { element } from '../dom.js';
import { Traffic } from './cars.js';
import { GRASS, paintGrounds } from './grounds.js';
import { penOf, Sheet } from './paint.js';
import { paintDecks, paintRoad } from './road.js';

const MAX_DENSITY = 2; // a phone's third pixel costs more than it shows
const MAX_SHEET_PIXELS = 12e6; // iOS allows a canvas 16.7 million
const CHASE_SPAN = 400; // units across the shorter side
const CHASE_SCALE = 1.25; // one for views of any size, so that they share a scene
const CHASE_MARGIN = 260;
const LOOK_AHEAD_S = 0.3;
const CHASE_LAG_MS = 220;

const density = () => Math.min(devicePixelRatio, MAX_DENSITY);

/** What stays still, painted once, and what moves over it. Several pictures may show one scene. */
class Scene {
  #movedAtMs = NaN;

  /**
   * @param {Game} game
   * @param {Box} box
   * @param {number} scale
   */
  constructor(game, box, scale) {
    this.ground = new Sheet(box, Math.min(scale, Math.sqrt(MAX_SHEET_PIXELS / (box.width * box.height))));
    paintGrounds(this.ground.pen, game, this.ground.box);
    paintRoad(this.ground.pen, game);
    this.decks = paintDecks(game, scale);
    this.traffic = new Traffic(game.heat.laneWidth);
  }

  /** @type {(pen: CanvasRenderingContext2D, cars: Car[], nowMs: number, ownCars: number) => void} */
  draw(pen, cars, nowMs, ownCars) {
    if (nowMs !== this.#movedAtMs) this.traffic.move(cars, nowMs, this.ground.pen);
    this.#movedAtMs = nowMs;
    this.ground.drawOn(pen);
    this.traffic.draw(pen, false, ownCars);
    for (const deck of this.decks) deck.drawOn(pen);
    this.traffic.draw(pen, true, ownCars);
  }
}

/** @type {Map<string, {key: string, scene: Scene}>} the latest of each kind */
const scenes = new Map();

/** @type {(kind: string, game: Game, box: Box, scale: number) => Scene} */
function sceneOf(kind, game, box, scale) {
  const key = JSON.stringify([game.heat.number, game.heat.seed, game.heat.cars, box, scale]);
  const kept = scenes.get(kind);
  const scene = kept?.key === key ? kept.scene : new Scene(game, box, scale);
  scenes.set(kind, { key, scene });
  return scene;
}

export class Picture {
  node = element('canvas', { class: 'race-picture', 'aria-hidden': 'true' });
  /** It draws in track units after a picture has been drawn, for marks on top. */
  pen = penOf(this.node, false);
  /** What the latest picture showed. */
  seen = { x: 0, y: 0, width: 1, height: 1 };
  #camera = { x: 0, y: 0, atMs: -Infinity };
  #game;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
  }

  /** Fits a box into the canvas. @type {(box: Box, cars: Car[], nowMs: number) => void} */
  show(box, cars, nowMs) {
    if (!this.#resize()) return;
    const scale = Math.min(this.node.width / box.width, this.node.height / box.height);
    this.#aim(box.x + box.width / 2, box.y + box.height / 2, scale);
    sceneOf('fixed', this.#game, this.seen, scale).draw(this.pen, cars, nowMs, this.#game.heat.ownCars);
  }

  /** @type {(lane: number, cars: Car[], nowMs: number) => void} */
  chase(lane, cars, nowMs) {
    if (!this.#resize()) return;
    const [car, camera, table] = [cars[lane], this.#camera, this.#game.tableBox()];
    const share = 1 - Math.exp((camera.atMs - nowMs) / CHASE_LAG_MS);
    camera.x += share * (car.x + car.velocityX * LOOK_AHEAD_S - camera.x);
    camera.y += share * (car.y + car.velocityY * LOOK_AHEAD_S - camera.y);
    camera.atMs = nowMs;
    const scale = Math.min(this.node.width, this.node.height) / CHASE_SPAN;
    this.#aim(camera.x, camera.y, scale);
    this.pen.fillStyle = GRASS;
    this.pen.fillRect(this.seen.x, this.seen.y, this.seen.width, this.seen.height);
    const scene = sceneOf('chase', this.#game, grown(table, CHASE_MARGIN), CHASE_SCALE * density());
    scene.draw(this.pen, cars, nowMs, 1 << lane);
  }

  /** False if it has no size. */
  #resize() {
    const { node } = this;
    const [width, height] = [node.clientWidth, node.clientHeight].map((side) => Math.round(side * density()));
    if (node.width !== width || node.height !== height) Object.assign(node, { width, height });
    return width > 0 && height > 0;
  }

  /** @type {(x: number, y: number, scale: number) => void} */
  #aim(x, y, scale) {
    const [width, height] = [this.node.width / scale, this.node.height / scale];
    this.seen = { x: x - width / 2, y: y - height / 2, width, height };
    this.pen.setTransform(scale, 0, 0, scale, -this.seen.x * scale, -this.seen.y * scale);
  }
}

/** @type {(box: Box, margin: number) => Box} */
export function grown({ x, y, width, height }, margin) {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}
