"""The values of a PDF's filled form fields, which are annotations and so not in the text layer."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

_TEXT_FIELD_TYPES = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_HIDDEN_FLAGS = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


@contextmanager
def open_form(document: pdfium.PdfDocument) -> Iterator[Any]:
    """Yield PDFium's form handle. `PdfDocument.init_forms` is avoided because it logs a warning for XFA forms."""
    callbacks = raw.FPDF_FORMFILLINFO(version=2)
    form = raw.FPDFDOC_InitFormFillEnvironment(document, callbacks)
    try:
        yield form
    finally:
        raw.FPDFDOC_ExitFormFillEnvironment(form)


def read_field_values(form: Any, page: pdfium.PdfPage) -> Iterator[str]:
    """Yield the value of each visible text or choice field on `page`. A password field shows no text."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            if (
                raw.FPDFAnnot_GetFormFieldType(form, annotation) in _TEXT_FIELD_TYPES
                and not raw.FPDFAnnot_GetFlags(annotation) & _HIDDEN_FLAGS
                and not raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
            ):
                byte_count = raw.FPDFAnnot_GetFormFieldValue(form, annotation, None, 0)
                buffer = (ctypes.c_ushort * (byte_count // 2))()
                raw.FPDFAnnot_GetFormFieldValue(form, annotation, buffer, byte_count)
                if value := bytes(buffer)[:-2].decode("utf-16-le", "replace").strip():
                    yield value
        finally:
            raw.FPDFPage_CloseAnnot(annotation)
