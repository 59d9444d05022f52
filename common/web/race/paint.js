// Small strokes of canvas drawing that the race's pictures share.

/** @typedef {CanvasRenderingContext2D} Pen */

/** @param {HTMLCanvasElement} canvas */
export const penOf = (canvas, alpha = true) => /** @type {Pen} */ (canvas.getContext('2d', { alpha }));

/** @type {(pen: Pen, x: number, y: number, radius: number, colour: string) => void} */
export function disc(pen, x, y, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

/** @type {(pen: Pen, colour: string, ...corners: [number, number][]) => void} */
export function polygon(pen, colour, ...corners) {
  pen.fillStyle = colour;
  pen.beginPath();
  for (const [x, y] of corners) pen.lineTo(x, y);
  pen.fill();
}

/** @type {(pen: Pen, path: Path2D, colour: string, width: number, dashes?: number[]) => void} */
export function stroke(pen, path, colour, width, dashes = []) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.setLineDash(dashes);
  pen.stroke(path);
  pen.setLineDash([]);
}

/** Draws with the origin at a pose, and x along its heading.
 * @type {(pen: Pen, pose: {x: number, y: number, heading: number}, draw: () => void) => void} */
export function at(pen, { x, y, heading }, draw) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(heading);
  draw();
  pen.restore();
}

/** A picture of part of the table, drawn on in track units. */
export class Sheet {
  canvas = document.createElement('canvas');

  /**
   * @param {import('./types.js').Box} box
   * @param {number} scale pixels to a unit
   */
  constructor(box, scale) {
    this.canvas.width = Math.max(1, Math.round(box.width * scale));
    this.canvas.height = Math.max(1, Math.round(box.height * scale));
    this.box = { ...box, width: this.canvas.width / scale, height: this.canvas.height / scale };
    this.pen = penOf(this.canvas);
    this.pen.setTransform(scale, 0, 0, scale, -box.x * scale, -box.y * scale);
  }

  /** @param {Pen} pen which draws in track units too */
  drawOn(pen) {
    // Pixel for pixel is a plain copy, which matters where there is no GPU.
    pen.imageSmoothingEnabled = Math.abs((pen.getTransform().a * this.box.width) / this.canvas.width - 1) > 1e-4;
    pen.drawImage(this.canvas, this.box.x, this.box.y, this.box.width, this.box.height);
  }
}
