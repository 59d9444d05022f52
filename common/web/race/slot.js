/** Makes a part of the page anew when what it shows has changed, and only then. @param {HTMLElement} node */
export function slot(node) {
  let shown = '';
  /** @type {(content: unknown, make: () => Node[]) => void} */
  const show = (content, make) => {
    const showing = JSON.stringify(content);
    if (showing !== shown) node.replaceChildren(...make());
    shown = showing;
  };
  return { node, show };
}
