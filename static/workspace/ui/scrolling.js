// Keeps what a person is looking at still while something above it grows or goes. Safari does not do that by itself.

/** Notes where an element of the desk is on the screen. The function that it gives scrolls it back there. @param {Element | null | undefined} element */
export function holdPlace(element) {
  const top = element?.getBoundingClientRect().top ?? 0;
  return () => {
    const desk = element?.closest(".desk");
    const moved = element && desk ? element.getBoundingClientRect().top - top : 0;
    if (Math.abs(moved) >= 1) desk?.scrollBy(0, moved);
  };
}
