// Lets the core read and build JavaScript's values, as shim/jansson.h declares. It knows each by an index from 1.

const KINDS = { undefined: 0, object: 1, array: 2, string: 3, number: 4, boolean: 5, null: 6 };

/** @param {unknown} value */
const kindOf = (value) =>
  KINDS[/** @type {keyof KINDS} */ (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value)];

export class JsonValues {
  /** @type {any[]} */
  #values = [undefined];
  /** @type {number[]} addresses of the strings that the core has been lent */
  #texts = [];
  #core;

  /** @param {() => import('./core.js').Core} core */
  constructor(core) {
    this.#core = core;
  }

  /** Its index, which lasts until the script that is running has ended. @param {unknown} value */
  add(value) {
    if (value === undefined) return 0;
    if (this.#values.length === 1) queueMicrotask(() => this.#forget());
    return this.#values.push(value) - 1;
  }

  /** @param {number} index */
  get(index) {
    return this.#values[index];
  }

  #forget() {
    this.#values = [undefined];
    this.#texts.splice(0).forEach((address) => this.#core().call.text_free(address));
  }

  /** @param {string} text */
  #lend(text) {
    const bytes = new TextEncoder().encode(text);
    const address = this.#core().call.text_new(bytes.length);
    this.#core().array(Uint8Array, address, bytes.length).set(bytes);
    this.#texts.push(address);
    return address;
  }

  /** @returns {Record<string, (...values: number[]) => number | boolean | void>} */
  get imports() {
    /** The value if it is of that kind, as jansson's readers take anything. @type {(index: number, kind: number) => any} */
    const as = (index, kind) => (kindOf(this.get(index)) === kind ? this.get(index) : undefined);
    const text = (/** @type {number} */ address) => this.#core().text(address);
    const addUnlessEmpty = (/** @type {unknown[]} */ list) => (list.length ? this.add(list) : 0);
    return {
      json_kind: (value) => kindOf(this.get(value)),
      json_object_get: (object, key) =>
        this.add(Object.getOwnPropertyDescriptor(as(object, KINDS.object) ?? {}, text(key))?.value),
      json_object_keys: (object) => addUnlessEmpty(Object.keys(as(object, KINDS.object) ?? {})),
      json_array_size: (array) => as(array, KINDS.array)?.length ?? 0,
      json_array_get: (array, index) => this.add(as(array, KINDS.array)?.[index]),
      json_array_rest: (array) => addUnlessEmpty(this.get(array).slice(1)),
      json_string_value: (string) => (as(string, KINDS.string) === undefined ? 0 : this.#lend(this.get(string))),
      json_number_value: (number) => as(number, KINDS.number) ?? 0,
      json_is_true: (value) => this.get(value) === true,
      json_object: () => this.add({}),
      json_array: () => this.add([]),
      json_string: (address) => address && this.add(text(address)),
      json_real: (number) => this.add(Number.isFinite(number) ? number : undefined),
      json_boolean: (flag) => this.add(Boolean(flag)),
      json_object_set_new: (object, key, value) => Reflect.set(this.get(object), text(key), this.get(value)),
      json_array_append_new: (array, value) => this.get(array).push(this.get(value)),
    };
  }
}
