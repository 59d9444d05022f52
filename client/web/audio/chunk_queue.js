// Plays one of the core's buses as a row of AudioBufferSourceNodes, each started on a whole frame. That is gapless
// and, unlike an AudioWorklet, allowed on plain HTTP.
//
// When the scene changes, the chunks that have yet to start are rendered anew, so a long queue delays nothing.

const LATE_S = 0.015; // with less notice than this, beyond the context's own buffer, a start may come late
const NOTICE_S = 0.05; // leaves time to render

/** About 40 ms: longer than the core's cross-fade, and whole blocks of its player. @param {number} rateHz */
export const chunkFramesAt = (rateHz) => 512 * Math.ceil(rateHz / 12000);

/** @typedef {{source: AudioBufferSourceNode | null}} Chunk with no source, it is silent */

export class ChunkQueue {
  /** @type {Map<number, Chunk>} by index: chunk n starts at the context's frame n × #frames */
  #chunks = new Map();
  #next = -1; // the index to render; negative when nothing is queued
  #fadeIndex = -1; // of the latest chunk that began with a cross-fade
  /** @type {AudioBuffer[]} that have been played; as garbage they would pile up by tens of megabytes */
  #spares = [];
  #core;
  #bus;
  #context;
  #destination;
  #frames;

  underruns = 0;

  /**
   * @param {import('../../../common/web/core.js').Core} core
   * @param {number} bus
   * @param {AudioContext} context
   * @param {AudioNode} destination
   */
  constructor(core, bus, context, destination) {
    this.#core = core;
    this.#bus = bus;
    this.#context = context;
    this.#destination = destination;
    this.#frames = chunkFramesAt(context.sampleRate);
  }

  /** The longest that a change takes to reach the context's output. */
  get reactionS() {
    return NOTICE_S + this.#context.baseLatency + (2 * this.#frames) / this.#context.sampleRate;
  }

  /** @param {number} aheadS how much to have queued */
  fill(aheadS) {
    const { call } = this.#core;
    const end = Math.max(this.#next, this.#firstAfter(aheadS));
    const soonest = this.#firstAfter(NOTICE_S);
    if (this.#next < this.#firstAfter(LATE_S)) {
      if (this.#chunks.get(this.#next - 1)?.source) this.underruns++;
      call.bus_interrupt(this.#bus);
      this.#next = this.#fadeIndex = soonest;
    } else if (call.bus_is_outdated(this.#bus, this.#next * this.#frames)) {
      // A cross-fade cannot be taken back, so the next one starts a chunk later.
      if (soonest <= this.#fadeIndex) return;
      if (soonest < this.#next && this.#chunks.has(soonest)) call.bus_rewind(this.#bus, soonest * this.#frames);
      this.#next = this.#fadeIndex = Math.min(soonest, this.#next);
    }
    while (this.#next < end && this.#queue(this.#next)) this.#next++;
    this.#forgetBefore(Math.min(this.#next, this.#firstAfter(-aheadS)) - 1);
  }

  /** After a gap, so that what was queued before it is not played late. */
  clear() {
    this.#forgetBefore(Infinity);
    this.#next = -1;
    this.#core.call.bus_interrupt(this.#bus);
  }

  /** @param {number} noticeS */
  #firstAfter(noticeS) {
    const { currentTime, baseLatency, sampleRate } = this.#context;
    return Math.ceil(((currentTime + baseLatency + noticeS) * sampleRate) / this.#frames);
  }

  /** @param {number} end */
  #forgetBefore(end) {
    for (const [index, { source }] of this.#chunks) {
      if (index >= end) continue;
      source?.stop();
      source?.disconnect();
      if (source?.buffer) this.#spares.push(source.buffer);
      this.#chunks.delete(index);
    }
  }

  /**
   * A chunk that is too late is never started. Returns false if that leaves a gap.
   * @param {number} index
   */
  #queue(index) {
    const address = this.#core.call.bus_render(this.#bus, index * this.#frames);
    const source = address ? this.#sourceOf(address) : null;
    const old = this.#chunks.get(index);
    if (index < this.#firstAfter(LATE_S)) return Boolean(old);
    source?.connect(this.#destination);
    source?.start((index * this.#frames) / this.#context.sampleRate);
    old?.source?.stop();
    old?.source?.disconnect();
    this.#chunks.set(index, { source });
    return true;
  }

  /** @param {number} address of interleaved stereo */
  #sourceOf(address) {
    const rendered = this.#core.array(Float32Array, address, 2 * this.#frames);
    const buffer = this.#spares.pop() ?? this.#context.createBuffer(2, this.#frames, this.#context.sampleRate);
    const [left, right] = [buffer.getChannelData(0), buffer.getChannelData(1)];
    for (let i = 0; i < left.length; i++) {
      left[i] = rendered[2 * i];
      right[i] = rendered[2 * i + 1];
    }
    return new AudioBufferSourceNode(this.#context, { buffer });
  }
}
