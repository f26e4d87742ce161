// The document as HTML, and the element's XPath in it. An element in a shadow root has no path.
(element) => {
  const root = element.ownerDocument.documentElement;
  let path = "";
  let node = element;
  for (; node.parentElement; node = node.parentElement) {
    path = `/*[${[...node.parentElement.children].indexOf(node) + 1}]${path}`;
  }
  return { html: root.outerHTML, path: node === root ? `/html${path}` : null };
}
