"""PDF. The only module that imports langchain-community, which is being sunset."""

import logging
import warnings

from langchain_core.documents.base import Blob
from pypdf.errors import FileNotDecryptedError

from handbook.errors import UnreadableFile
from handbook.formats.blocks import Block
from handbook.formats.text import blocks_of_lines

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "`langchain-community` is being sunset", DeprecationWarning)
    from langchain_community.document_loaders.parsers.pdf import PyPDFParser

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # the report names the file and the cause


def read_pdf(data: bytes) -> list[Block]:
    try:
        pages = PyPDFParser(mode="page").parse(Blob.from_data(data))
    except FileNotDecryptedError as error:
        raise UnreadableFile("it is encrypted; save a copy without the password") from error
    if not any(page.page_content for page in pages):
        raise UnreadableFile("it has no text, so it is probably scanned; run OCR on it")
    return [
        block for number, page in enumerate(pages, 1) for block in blocks_of_lines(page.page_content, number)
    ]
