/**
 * @template Item
 * @typedef {{element: Element, update?: (item: Item) => void, destroy?: () => void}} Entry
 */

/**
 * Children that follow a list of items. An item keeps its element, and so the focus, across updates.
 * @template Item
 * @template {Entry<Item>} [Child=Entry<Item>]
 */
export class KeyedList {
  /** @type {Map<string, Child>} */
  #children = new Map();
  #parent;
  #keyOf;
  #create;

  /**
   * @param {Element} parent
   * @param {(item: Item) => string} keyOf Of items with one key, the first counts.
   * @param {(item: Item) => Child} create
   */
  constructor(parent, keyOf, create) {
    this.#parent = parent;
    this.#keyOf = keyOf;
    this.#create = create;
  }

  get children() {
    return [...this.#children.values()];
  }

  /** @param {Item[]} items */
  show(items) {
    const pending = new Set(items.map(this.#keyOf));
    this.#keepOnly(pending);
    let next = this.#parent.firstElementChild;
    for (const item of items.filter((each) => pending.delete(this.#keyOf(each)))) {
      const key = this.#keyOf(item);
      const child = this.#children.get(key) ?? this.#create(item);
      this.#children.set(key, child);
      if (child.element === next) {
        next = child.element.nextElementSibling;
      } else {
        this.#parent.insertBefore(child.element, next);
      }
      child.update?.(item);
    }
  }

  /** @param {Set<string>} keys */
  #keepOnly(keys) {
    for (const [key, child] of this.#children) {
      if (!keys.has(key)) {
        child.destroy?.();
        child.element.remove();
        this.#children.delete(key);
      }
    }
  }
}
