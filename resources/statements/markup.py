"""XML from a stranger: no entities, nothing fetched, and no namespaces left to get in the way."""

import re
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from resources.statements.refusal import refusal


def xml_root(text: str) -> Element:
    try:
        # The text is decoded already, so the encoding that it declares no longer holds.
        root = fromstring(re.sub(r"<\?xml\s[^>]{0,200}>", "", text, count=1))
    except DefusedXmlException:
        raise refusal("The XML declares entities, which no bank's does") from None
    except ParseError as error:
        raise refusal(f"The XML is damaged or cut short at line {error.position[0]}") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
    return root
