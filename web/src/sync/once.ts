/** Gives the same object again for the same two, so that the grid can tell that nothing changed. */
export function once<A extends object, B extends object, T>(make: (a: A, b: B) => T) {
  const made = new WeakMap<B, WeakMap<A, T>>();
  return (a: A, b: B): T => {
    const known = made.get(b) ?? new WeakMap<A, T>();
    if (!known.has(a)) made.set(b, known.set(a, make(a, b)));
    return known.get(a)!;
  };
}
