// Describes elements with h(), and patches the page to match. Elements are reused by key, so focus
// and pointer capture survive a redraw. Text only ever becomes text nodes, never markup.

/** @typedef {{tag: string, props: Record<string, any>, children: Described[]} | string} Described */

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/**
 * @param {string} tag
 * @param {Record<string, any>} [props] Attributes, `on…` handlers, `key`, `value` and `checked`.
 * @param {...any} children Nested lists are flattened; empty ones are skipped.
 * @returns {Described}
 */
export function h(tag, props = {}, ...children) {
  return { tag, props, children: children.flat(Infinity).filter(Boolean) };
}

/**
 * @param {Element} parent
 * @param {Described[]} children
 */
export function patch(parent, children) {
  const old = new Map([...parent.childNodes].map((/** @type {any} */ node) => [node.fwKey, node]));
  const seen = new Map();
  const nodes = children.map((child) => {
    const kind = typeof child === "string" ? "" : `${child.tag} ${child.props.key ?? ""}`;
    seen.set(kind, (seen.get(kind) ?? 0) + 1);
    const key = `${seen.get(kind)} ${kind}`;
    const node = old.get(key) ?? Object.assign(create(parent, child), { fwKey: key });
    old.delete(key);
    if (typeof child !== "string") update(node, child.props, child.children);
    else if (node.data !== child) node.data = child;
    return node;
  });
  old.forEach((node) => node.remove());
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index]);
  });
}

/**
 * @param {Element} parent
 * @param {Described} child
 */
function create(parent, child) {
  if (typeof child === "string") return document.createTextNode(child);
  return child.tag === "svg" || parent.namespaceURI === SVG_NAMESPACE
    ? document.createElementNS(SVG_NAMESPACE, child.tag)
    : document.createElement(child.tag);
}

/**
 * @param {any} node
 * @param {Record<string, any>} props
 * @param {Described[]} children
 */
function update(node, props, children) {
  const before = node.fwProps ?? {};
  node.fwProps = props;
  for (const name in { ...before, ...props }) {
    const value = props[name];
    if (value === before[name] || name === "key" || name === "value" || name === "checked")
      continue;
    // A handler that happened to return false would cancel its event.
    if (name.startsWith("on"))
      node[name] = value && ((/** @type {Event} */ event) => void value(event));
    else if (value === undefined || value === false) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  if (!("data-unmanaged" in props)) patch(node, children);
  if ("checked" in props) node.checked = props.checked;
  // What someone is still typing is theirs.
  if ("value" in props && !node.fwTyping && node.value !== String(props.value)) {
    node.value = props.value;
  }
}
