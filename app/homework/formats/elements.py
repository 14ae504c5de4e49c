"""Builds XML from nested calls."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element


def node(tag: str, *content: Element | str | float, **attributes: str) -> Element:
    element = Element(tag, attributes)
    for part in content:
        if isinstance(part, Element):
            element.append(part)
        else:
            element.text = str(part)
    return element


def document(root: Element) -> bytes:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'.encode()
